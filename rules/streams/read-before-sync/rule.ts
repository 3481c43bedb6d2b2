import {
  kernelParameters,
  launchesIn,
  mayWait,
  memoryOf,
  operationsIn,
  reachedBefore,
  stretchAfter,
  type Launch,
  type Operation,
} from "../../../analysis/api/database";
import { isCall, isLaunch, pathKey, placeIn, reachable, type Node } from "../../../analysis/api/ir";
import { isAsynchronousName } from "../../../analysis/api/models";
import { ancestorsOf, encloses, fieldOf } from "../../../analysis/api/syntax";
import { launchesOrCalls, reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";
import { waitBefore } from "../add-wait";
import { bufferAt, reads, rebinds } from "../buffers";
import { isCaptured } from "../captures";
import { earlyReadsInPython } from "./python";

/** The test of a loop that waits in some of its rounds: a stale value there only costs another round. */
function polls(from: Node, read: Node, waits: (node: Node) => boolean): boolean {
  const isLoopTest = ancestorsOf(read.syntax).some((loop) => {
    const test = /^(?:while|do|for)_statement$/.test(loop.type) ? fieldOf(loop, "condition") : undefined;
    return test !== undefined && encloses(test, read.syntax);
  });
  if (!isLoopTest) return false;
  const { barriers } = stretchAfter(from, (node) => node === read || waits(node));
  return [...barriers].some((wait) => wait !== read && reachable(wait, (node) => node === from).has(read));
}

function firstRead(source: Source, from: Node, buffer: string, isRead: (node: Node) => boolean): Node | undefined {
  if (isCaptured(source.cfg, from)) return undefined;
  const isBarrier = (node: Node): boolean => rebinds(node, buffer) || mayWait(source, node);
  return reachedBefore(source, from, isBarrier, (node) => node !== from && isRead(node)).find(
    (read) => !polls(from, read, (node) => mayWait(source, node)),
  );
}

function afterCopy(source: Source, copy: Operation): Report[] {
  const { node, api, action, direction, syntax, values } = copy;
  const buffer = action === "copy" && api.isAsynchronous ? bufferAt(values.destination) : undefined;
  const memory = buffer === undefined ? undefined : memoryOf(source, syntax.destination);
  const isToHost = direction ? direction === "deviceToHost" : memory?.isAutomatic === true;
  if (buffer === undefined || !isToHost) return [];
  // A function that says so in its name leaves the wait to its caller.
  const handsBack = ({ instruction }: Node): boolean =>
    instruction.kind === "return" &&
    memory?.isAutomatic === true &&
    `${pathKey(placeIn(instruction.value))}*` === buffer &&
    !isAsynchronousName(source.cfg.outline.name);
  const read = firstRead(source, node, buffer, (other) => reads(other, buffer) || handsBack(other));
  if (!read) return [];
  const isPageable = memory?.space === "pageable";
  const target = source.quote(source.bare(syntax.destination));
  return [
    {
      span: read.span,
      symbol: memory?.local.name ?? source.text(source.bare(syntax.destination)),
      impact: isPageable ? "low" : "high",
      message: `The copy to ${target} may not have finished here: nothing has waited for its stream`,
      trace: [{ span: node.span, message: `${node.instruction.name} only queues the copy` }],
      planFixes: () => waitBefore(source, copy, read),
    },
  ];
}

function afterLaunch(source: Source, launch: Launch): Report[] {
  const values = launch.node.instruction.arguments.slice(-launch.arguments.length);
  return launch.arguments.flatMap((argument, at) => {
    const [memory, buffer] = [memoryOf(source, argument), bufferAt(values[at])];
    if (buffer === undefined || (memory?.space !== "managed" && memory?.space !== "pinned")) return [];
    const parameters = kernelParameters(source, launch, at);
    // A host that polls what a running kernel writes declares it volatile.
    const isWritten = parameters.length > 0 && parameters.every(({ type }) => !type.isConst && !type.isVolatile);
    const isRead = (node: Node): boolean => reads(node, buffer) && !(isCall(node) && isLaunch(node));
    const read =
      isWritten && !memory.local.type.isVolatile ? firstRead(source, launch.node, buffer, isRead) : undefined;
    if (!read) return [];
    return {
      span: read.span,
      symbol: memory.local.name,
      impact: "high",
      message: `${launch.name} may still be writing \`${memory.local.name}\` here: nothing has waited for it`,
      trace: [
        { span: source.span(memory.origin), message: `The host and the device share this ${memory.space} memory` },
        { span: launch.node.span, message: "The launch returns at once" },
      ],
    };
  });
}

function check(source: Source): Report[] {
  return [
    ...operationsIn(source).flatMap((operation) => afterCopy(source, operation)),
    ...launchesIn(source).flatMap((launch) => afterLaunch(source, launch)),
  ];
}

export const readBeforeSync: Rule = {
  id: "read-before-sync",
  severity: "warning",
  summary: "The host reads what a queued copy or kernel writes, before any wait.",
  check(code) {
    code.in("cpp").cfgs(reading(check), launchesOrCalls);
    code.in("python").cfgs(earlyReadsInPython);
  },
};
