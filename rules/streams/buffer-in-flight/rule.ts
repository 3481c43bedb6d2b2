import {
  mayWait,
  memoryOf,
  operationsIn,
  reachedBefore,
  stretchAfter,
  type Memory,
  type Operation,
} from "../../../analysis/api/database";
import { apiOf, isCall, type Node } from "../../../analysis/api/ir";
import { isHostMemory } from "../../../analysis/api/models";
import { encloses, type Span } from "../../../analysis/api/syntax";
import { launchesOrCalls, reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";
import { waitBefore } from "../add-wait";
import { bufferAt, rebinds, writes } from "../buffers";
import { isCaptured } from "../captures";

interface Hazard {
  readonly span: Span;
  readonly verb: string;
  readonly node?: Node;
}

function frees(node: Node, buffer: string): boolean {
  const release = apiOf(node)?.releases.find(({ kind }) => isHostMemory(kind))?.call;
  return release !== undefined && isCall(node) && bufferAt(node.instruction.arguments[release.argument]) === buffer;
}

/** Only where no path waits first. The exits on errors do not, but then nobody needs the copy. */
function endOfScope(source: Source, { node }: Operation, { local, isAutomatic }: Memory): Hazard | undefined {
  const isOutside = ({ syntax }: Node): boolean => syntax !== undefined && !encloses(local.scope, syntax);
  if (!isAutomatic || !encloses(source.cfg.body, local.declarator)) return undefined;
  const handlers = new Set(
    source.cfg.nodes.map(({ instruction }) => instruction.kind === "branch" && instruction.handler),
  );
  const ends = (other: Node): boolean => isOutside(other) || handlers.has(other);
  const { barriers } = stretchAfter(node, (other) => ends(other) || mayWait(source, other));
  const isMovedOn = local.uses.some((use) => use.first > (node.syntax?.last ?? 0));
  if (isMovedOn || ![...barriers].every(ends)) return undefined;
  return { span: source.cfg.syntax.token(local.scope.last).outer, verb: "goes out of scope" };
}

function hazardOf(source: Source, copy: Operation, memory: Memory, buffer: string): Hazard | undefined {
  const overwrites = (node: Node): boolean => writes(node, buffer) && !rebinds(node, buffer);
  const isBarrier = (node: Node): boolean => rebinds(node, buffer) || mayWait(source, node);
  const [node] = reachedBefore(source, copy.node, isBarrier, (other) => overwrites(other) || frees(other, buffer));
  if (!node) return endOfScope(source, copy, memory);
  return { span: node.span, node, verb: frees(node, buffer) ? "is freed" : "is overwritten" };
}

function report(source: Source, copy: Operation): Report[] {
  const { node, api, action, syntax, values } = copy;
  const buffer = action === "copy" && api.isAsynchronous ? bufferAt(values.source) : undefined;
  const memory = buffer === undefined ? undefined : memoryOf(source, syntax.source);
  if (buffer === undefined || (memory?.space !== "pinned" && memory?.space !== "pageable")) return [];
  const hazard = hazardOf(source, copy, memory, buffer);
  if (!hazard) return [];
  const inGraph = isCaptured(source.cfg, node);
  const isStaged = memory.space === "pageable" && !inGraph;
  const caveat = isStaged ? ". Today's drivers stage pageable memory at once, but a captured copy reads it later" : "";
  return [
    {
      span: hazard.span,
      symbol: memory.local.name,
      severity: isStaged ? "info" : undefined,
      impact: isStaged ? "low" : "high",
      message: `\`${memory.local.name}\` ${hazard.verb} while a queued copy may still read it${caveat}`,
      trace: [
        { span: source.span(memory.origin), message: `It is ${memory.space} memory` },
        { span: node.span, message: `${node.instruction.name} only queues the copy` },
      ],
      planFixes: () => (hazard.node && !inGraph ? waitBefore(source, copy, hazard.node) : []),
    },
  ];
}

export const bufferInFlight: Rule = {
  id: "buffer-in-flight",
  severity: "warning",
  summary: "A buffer is overwritten or ends while a queued copy may still read it.",
  check: (code) =>
    code.in("cpp").cfgs(
      reading((source) => operationsIn(source).flatMap((copy) => report(source, copy))),
      launchesOrCalls,
    ),
};
