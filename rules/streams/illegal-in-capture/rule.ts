import { argumentsOf, calleesOf, reachedBefore, stretchAfter, type Expressions } from "../../../analysis/api/database";
import { cudaApiOf, isCall, type CallNode, type Node } from "../../../analysis/api/ir";
import { isCaptureName, isSizedAllocator, isStrictMode, type ApiFunction } from "../../../analysis/api/models";
import { reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";
import { captureRole } from "../captures";
import { defaultStreamWork } from "./default-stream";
import { spoilsCapture } from "./illegal";
import { illegalCallsInPython } from "./python";

/** How many calls deep an illegal one is looked for. */
const MAX_DEPTH = 3;

interface Capture {
  /** As the function at hand spells it; undefined in a callee that is not given it. */
  readonly stream: string | undefined;
  readonly isStrict: boolean;
}

function isIllegal(code: Expressions, node: CallNode, api: ApiFunction, { stream, isStrict }: Capture): boolean {
  const given = argumentsOf(node.syntax);
  const isOnCapturedStream = code.text(given[api.roles?.stream ?? -1]) === stream;
  return spoilsCapture(api, { isStrict, isOnCapturedStream, isGivenNull: code.constant(given[0]) === 0 });
}

function isOnEveryPath({ cfg }: Expressions, node: Node): boolean {
  const [entry] = cfg.nodes;
  const isOwnReturn = ({ instruction, syntax }: Node): boolean =>
    instruction.kind === "return" && (!syntax || cfg.syntax.isWritten(syntax));
  return entry !== undefined && !stretchAfter(entry, (other) => other === node).nodes.some(isOwnReturn);
}

/** The calls that lead from this one to an illegal one. */
function chainFrom(code: Expressions, node: CallNode, capture: Capture, depth: number): CallNode[] | undefined {
  const api = cudaApiOf(node);
  if (api) return isIllegal(code, node, api, capture) ? [node] : undefined;
  const { callee } = node.instruction;
  const [only, ...others] = callee.kind === "project" && depth > 0 ? callee.candidates : [];
  if (!only || others.length > 0 || !code.project.relevance.mayHave("calls", only.mentions)) return undefined;
  const [inside] = calleesOf(code.project, node) ?? [];
  // One that speaks of captures knows what it may do in them.
  if (!inside || inside.words(inside.cfg.body).some(isCaptureName)) return undefined;
  const at = argumentsOf(node.syntax).findIndex((given) => code.text(given) === capture.stream);
  const inner = { ...capture, stream: only.parameters[at]?.name };
  for (const call of inside.cfg.nodes.filter(isCall)) {
    const chain = chainFrom(inside, call, inner, depth - 1);
    const last = chain && cudaApiOf(chain.at(-1) ?? call);
    // A pool allocates on a miss, which comes sooner or later. Any other condition may never hold in a capture.
    const isPoolMiss = last !== undefined && isSizedAllocator(last) && inside.cfg.returnType?.indirections === 1;
    if (chain && (isPoolMiss || isOnEveryPath(inside, call))) return [node, ...chain];
  }
  return undefined;
}

function reportsIn(source: Source, open: CallNode): Report[] {
  const calls = source.cfg.nodes.filter(isCall);
  const given = argumentsOf(open.syntax);
  const changesMode = calls.some((node) => cudaApiOf(node)?.setting?.role === "exchange");
  const capture = { stream: source.text(given[0]), isStrict: isStrictMode(source.text(given.at(-1))) && !changesMode };
  const mayClose = (node: Node): boolean =>
    isCall(node) && (captureRole(node) === "close" || (!cudaApiOf(node) && isCaptureName(node.instruction.name)));
  const { barriers } = stretchAfter(open, mayClose);
  const end = Math.max(...[...barriers].map(({ index }) => index));
  // A call that has run before the capture has made what it makes once.
  const isWarm = ({ instruction: { name, callee } }: CallNode): boolean =>
    callee.kind === "project" && calls.some((other) => other.index < open.index && other.instruction.name === name);
  const strays = defaultStreamWork(source, open);
  const chainAt = (node: Node): CallNode[] | undefined => {
    if (!isCall(node) || node.index <= open.index || end <= node.index || mayClose(node)) return undefined;
    return strays.has(node) ? [node] : isWarm(node) ? undefined : chainFrom(source, node, capture, MAX_DEPTH);
  };
  return reachedBefore(source, open, mayClose, (node) => chainAt(node) !== undefined).flatMap((node) => {
    const [first, ...inner] = chainAt(node) ?? [];
    if (!first) return [];
    const { name } = first.instruction;
    const culprit = inner.at(-1)?.instruction.name;
    return {
      span: node.span,
      symbol: name,
      message: `${culprit ? `${name} leads to ${culprit}, which` : name} ${strays.get(node) ?? "fails while the stream is captured, and spoils the capture"}`,
      trace: [
        { span: open.span, message: "The capture begins here" },
        ...inner.map(({ span, instruction }) => ({ span, message: `${instruction.name} is called here` })),
      ],
    };
  });
}

function check(source: Source): Report[] {
  const opens = source.cfg.nodes.filter(isCall).filter((node) => captureRole(node) === "open");
  return opens.flatMap((open) => reportsIn(source, open));
}

export const illegalInCapture: Rule = {
  id: "illegal-in-capture",
  severity: "error",
  summary: "A call waits, allocates, frees or uses the default stream while a stream is captured.",
  isMildInTests: true,
  check(code) {
    code.in("cpp").cfgs(reading(check));
    code.in("python").cfgs(illegalCallsInPython);
  },
};
