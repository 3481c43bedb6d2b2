import {
  argumentsOf,
  launchesIn,
  mayWait,
  operationsIn,
  reachedBefore,
  stretchAfter,
  takesTensor,
  type Local,
  type Operation,
} from "../../../analysis/api/database";
import { cudaApiOf, isCall, type CallNode, type Node } from "../../../analysis/api/ir";
import {
  givesCurrentStream,
  hasStreamWord,
  isDefaultStreamPolicy,
  isDeviceWideAlgorithm,
  isStreamView,
  namesStream,
  TENSORS,
} from "../../../analysis/api/models";
import { baseName, fieldOf, type FunctionOutline, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";
import { reading, spellsLaunch, type Source } from "../../common/expressions";
import type { Report, Rule, Selector } from "../../rule";
import { appendStream, launchOn, queueOn } from "./fix";
import { runsWithoutStream, setUpsWithoutStream } from "./operators";
import { isOrderedByHand } from "./ordering";
import { ignoredStreamsInPython } from "./python";
import {
  dependsOnStream,
  hasQueuedAlternative,
  isDefaultStream,
  isInScope,
  isOn,
  isStream,
  streamsOf,
} from "./streams";

/** Work that goes to the default stream. */
interface Stray {
  readonly node: CallNode;
  readonly what: string;
  readonly fix?: (stream: string) => Fix[];
  /** The callee takes a view of a stream as well as a handle. */
  readonly takesView?: boolean;
}

function strayLaunches(source: Source): Stray[] {
  return launchesIn(source)
    .filter(({ stream }) => isDefaultStream(source, stream))
    .map((launch) => ({
      node: launch.node,
      what: `The launch of ${launch.name}`,
      fix: (stream) => launchOn(source, launch, stream),
    }));
}

/** Whether a blocking call can overtake the stream's earlier work, or be overtaken by its later work. */
function races(source: Source, { node, action, direction }: Operation, stream: Local): boolean {
  const waits = (other: Node): boolean => other !== node && mayWait(source, other);
  const queues = (other: Node): boolean => {
    const api = cudaApiOf(other);
    const isWork = api ? api.isAsynchronous === true && api.action !== undefined : true;
    return isCall(other) && isWork && isOn(stream, other) && !mayWait(source, other);
  };
  if (hasQueuedAlternative(source, node, stream)) return false;
  if (action === "fill" || direction === "deviceToDevice") {
    // Neither waits on the host.
    const isWait = (other: Node): boolean => mayWait(source, other) && !isOn(stream, other);
    const { nodes, barriers } = stretchAfter(node, isWait);
    if (barriers.size === 0 || nodes.some(queues)) return true;
  } else if (direction !== "deviceToHost") return false;
  const earlier = source.cfg.nodes.slice(0, node.index).findLast(queues);
  return earlier !== undefined && reachedBefore(source, earlier, waits, (other) => other === node).length > 0;
}

function strayTransfers(source: Source, stream: Local): Stray[] {
  const isStray = (operation: Operation): boolean => {
    const { api, action, isWrapped, syntax } = operation;
    if ((action !== "copy" && action !== "fill") || isWrapped || !api.roles) return false;
    if (api.roles.stream !== undefined) return isDefaultStream(source, syntax.stream);
    return !api.isAsynchronous && races(source, operation, stream);
  };
  return operationsIn(source)
    .filter(isStray)
    .map((operation) => ({
      node: operation.node,
      what: operation.api.name,
      fix: (name) => queueOn(source, operation, name),
    }));
}

/** The position of a stream parameter that the callee uses, and that has a default. */
function defaultedStream({ project }: Source, callee: FunctionOutline, given: number): number | undefined {
  const at = callee.parameters.findIndex(({ type }) => isStream(type));
  if (at < given || !callee.mentions.has(callee.parameters[at]?.name ?? "")) return undefined;
  return project.symbols.withDefaults(callee)[at]?.hasInitializer ? at : undefined;
}

function strayCall(source: Source, node: CallNode, calls: readonly CallNode[]): Stray | undefined {
  const { name, callee, role } = node.instruction;
  const given = argumentsOf(node.syntax);
  const [first] = given;
  if (role || node.syntax?.type !== "call_expression") return undefined;
  if (first && isDefaultStreamPolicy(source.text(first))) return { node, what: `${name} with ${source.quote(first)}` };
  const mayBeStream = (argument: SyntaxNode): boolean =>
    isStream(source.typeOf(argument)?.type) || source.words(source.definition(argument)).some(hasStreamWord);
  if (source.words(node.syntax).some(hasStreamWord) || given.slice(-1).some(mayBeStream)) return undefined;
  const calleeOf = ({ syntax }: CallNode): string => source.text(fieldOf(syntax, "function"));
  if (isDeviceWideAlgorithm(calleeOf(node))) {
    const isRepeated = calls.some((other) => other.index > node.index && calleeOf(other) === calleeOf(node));
    const follows = calls.some((other) => other.index < node.index && calleeOf(other) === calleeOf(node));
    return source.constant(first) === 0 || (isRepeated && !follows) ? undefined : { node, what: calleeOf(node) };
  }
  if (callee.kind !== "project") return undefined;
  // A method by the same name may be meant, where the function's class is not resolved.
  const namesakes = [...callee.candidates, ...source.project.files.functionsNamed(source.context.path, name)];
  const positions = namesakes.map((one) => defaultedStream(source, one, given.length));
  const [at] = positions;
  if (at === undefined || positions.some((other) => other !== at)) return undefined;
  const fix = (stream: string): Fix[] => appendStream(source, node, at, stream);
  return { node, what: `${name}, with its stream left out,`, fix, takesView: true };
}

function strayCalls(source: Source, stream: Local): Stray[] {
  const calls = source.cfg.nodes.filter(isCall);
  return calls
    .flatMap((node) => (isOn(stream, node) ? [] : (strayCall(source, node, calls) ?? [])))
    .filter(({ node }) => !hasQueuedAlternative(source, node, stream));
}

function reportOn(source: Source, stream: Local, { node, what, fix, takesView }: Stray, isOnly: boolean): Report {
  const { outline } = source.cfg;
  const canPass =
    isOnly && source.cfg.role !== "lambda" && (takesView === true || !isStreamView(baseName(stream.type)));
  return {
    span: node.span,
    symbol: node.instruction.name,
    impact: "high",
    message: `${what} goes to the default stream, although the function works on \`${stream.name}\``,
    trace: [
      {
        span: stream.declarator ? source.span(stream.declarator) : outline.nameSpan,
        message: `\`${stream.name}\` is the stream here. If it is non-blocking, nothing orders the default stream with it`,
      },
    ],
    planFixes: () => (canPass ? (fix?.(stream.name) ?? []) : []),
  };
}

function reportInOperator(source: Source, { node, what, fix }: Stray): Report {
  const { project, path } = source.context;
  const isDeclared = (): boolean =>
    project.files.directives.get(path).includes.some(({ target }) => target === TENSORS.streamHeader);
  return {
    span: node.span,
    symbol: node.instruction.name,
    impact: "high",
    message: `${what} goes to the default stream, although PyTorch works on its current one`,
    trace: [{ span: source.cfg.outline.nameSpan, message: "Its tensors are made and used on the current stream" }],
    planFixes: () => (isDeclared() ? (fix?.(TENSORS.currentStream) ?? []) : []),
  };
}

function check(source: Source): Report[] {
  const streams = streamsOf(source);
  const runs = runsWithoutStream(source).map((node) => ({
    node,
    what: `${source.quote(node.syntax)}, with its stream left out,`,
  }));
  const launches = [...strayLaunches(source), ...runs];
  const reports = streams.flatMap((stream) =>
    [...launches, ...strayTransfers(source, stream), ...strayCalls(source, stream)]
      .filter(
        ({ node }) => isInScope(stream, node.syntax) && !streams.some((one) => dependsOnStream(source, node, one)),
      )
      .filter(({ node }) => !streams.some((one) => isOn(one, node)) && !isOrderedByHand(source, node, stream))
      .map((stray) => reportOn(source, stream, stray, streams.length === 1)),
  );
  const isOperator = streams.length === 0 && takesTensor(source.project, source.cfg.outline);
  return [
    ...(isOperator ? launches.map((launch) => reportInOperator(source, launch)) : reports),
    ...setUpsWithoutStream(source),
  ];
}

const selects: Selector = (file, outline) =>
  outline.parameters.some(({ type }) => isStream(type)) ||
  (takesTensor(file.project, outline) && spellsLaunch(file, outline)) ||
  [...outline.mentions].some((name) => namesStream(name) || givesCurrentStream(name));

export const streamIgnored: Rule = {
  id: "stream-ignored",
  severity: "warning",
  summary: "A function works on a stream, but some of its work goes to the default one.",
  isMildInExamples: true,
  check(code) {
    code.in("cpp").cfgs(reading(check), selects);
    code.in("python").cfgs(ignoredStreamsInPython);
  },
};
