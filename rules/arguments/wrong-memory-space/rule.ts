import {
  argumentsOf,
  kernelParameters,
  launchesIn,
  memoryOf,
  operationsIn,
  type Launch,
  type Local,
  type Memory,
  type Operation,
} from "../../../analysis/api/database";
import { apiOf, isCall, type Node } from "../../../analysis/api/ir";
import { isOfCLibrary } from "../../../analysis/api/models";
import { ancestorsOf, encloses, userOf, type Span, type SyntaxNode } from "../../../analysis/api/syntax";
import { launchesOrCalls, reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";

const UNEVALUATED = /^(?:sizeof_expression|decltype|alignof_expression|lambda_expression)$/;

function report(source: Source, span: Span, { local, space, origin }: Memory, fault: string): Report {
  return {
    span,
    symbol: local.name,
    message: `\`${local.name}\` is ${space === "device" ? "device" : `${space} host`} memory, but ${fault}`,
    trace: [{ span: source.span(origin), message: "It gets its memory here" }],
  };
}

function inCopy(source: Source, { node, action, direction, syntax }: Operation): Report[] {
  if (action !== "fill" && !(action === "copy" && direction)) return [];
  const [to, from] = [memoryOf(source, syntax.destination), memoryOf(source, syntax.source)];
  const onDevice = [direction === "deviceToHost" ? undefined : to, direction === "hostToDevice" ? undefined : from];
  const onHost = direction === "deviceToHost" ? to : direction === "hostToDevice" ? from : undefined;
  // Pinned memory works as the device's side, so it is wrong only where the other side is wrong too.
  const wrong = onDevice.find(
    (side) => side?.space === "pageable" || (side?.space === "pinned" && onHost?.space === "device"),
  );
  return wrong ? [report(source, node.span, wrong, `${node.instruction.name} takes it for the device's`)] : [];
}

/** Nothing has touched the device's memory yet, and the host's has just been filled. */
function reversedCopy(source: Source, { node, action, direction, syntax }: Operation): Report[] {
  const isDownload = action === "copy" && direction === "deviceToHost";
  const [to, from] = isDownload ? [memoryOf(source, syntax.destination), memoryOf(source, syntax.source)] : [];
  if (!to || from?.space !== "device" || !node.syntax) return [];
  const { first } = node.syntax;
  const isEarlier = (use: SyntaxNode): boolean => use.first < first;
  const isFresh = from.local.uses.filter(isEarlier).every((use) => encloses(from.origin, use));
  // As an element's store, or a call that is given the container.
  const isStored = ({ parent }: SyntaxNode): boolean =>
    (parent?.type === "subscript_expression" && parent.field === "left") ||
    (to.isAutomatic && parent?.type === "argument_list");
  const mayRepeat =
    source.cfg.role === "lambda" ||
    ancestorsOf(node.syntax).some(
      (outer) => /^(?:for|while|do)_/.test(outer.type) && source.cfg.syntax.isWritten(outer),
    );
  if (!isFresh || mayRepeat || !to.local.uses.filter(isEarlier).some(isStored)) return [];
  return [
    report(
      source,
      node.span,
      from,
      `nothing has written it, and its copy replaces what the host put into \`${to.local.name}\``,
    ),
  ];
}

function inLaunch(source: Source, launch: Launch): Report[] {
  return launch.arguments.flatMap((argument, at) => {
    const memory = memoryOf(source, argument);
    const parameters = memory?.space === "pageable" ? kernelParameters(source, launch, at) : [];
    if (!memory || parameters.length === 0 || parameters.some(({ type }) => type.indirections === 0)) return [];
    return report(source, launch.node.span, memory, `it is given to the kernel ${launch.name}`);
  });
}

/** The `p[i]` or `*p` around a use, if the host loads or stores it. */
function hostAccessAt(source: Source, use: SyntaxNode): SyntaxNode | undefined {
  const access = use.parent;
  const isIndexed = access?.type === "subscript_expression" && use.field === "argument";
  if (!isIndexed && (access?.type !== "pointer_expression" || source.isAddress(access))) return undefined;
  const user = userOf(access);
  if (source.isAddress(user) || ancestorsOf(use).some(({ type }) => UNEVALUATED.test(type))) return undefined;
  // A struct may only lead to an address, and a reference may be bound to the element.
  if (source.bytesOf(source.typeOf(access)) === undefined || user?.type === "return_statement") return undefined;
  if (user?.type === "init_declarator" && user.children[0]?.type === "reference_declarator") return undefined;
  // `(Handle)&p[i]` is parsed as a conjunction.
  if (user?.type === "binary_expression" && source.operator(user) === "&") return undefined;
  const call =
    user?.type === "argument_list" ? source.cfg.nodes.find(({ syntax }) => syntax === user.parent) : undefined;
  return user?.type !== "argument_list" || (call && isOfCLibrary(apiOf(call))) ? access : undefined;
}

function onHost(source: Source, local: Local): Report[] {
  if (local.role !== "local" || local.type.indirections === 0 || source.cfg.role === "lambda") return [];
  const isSet = local.initializers.length > 0 || source.changesOf(local).length > 0;
  const use = isSet ? local.uses.find((one) => hostAccessAt(source, one)) : undefined;
  const memory = use && memoryOf(source, use);
  if (!use || memory?.space !== "device") return [];
  return [report(source, source.span(use.parent ?? use), memory, "the host accesses it")];
}

/** As `memset` and `fwrite`. */
function inHostCall(source: Source, node: Node): Report[] {
  if (!isCall(node) || apiOf(node)?.accesses !== "memory") return [];
  const memory = argumentsOf(node.syntax)
    .map((argument) => memoryOf(source, argument))
    .find((given) => given?.space === "device");
  return memory ? [report(source, node.span, memory, `${node.instruction.name} accesses it on the host`)] : [];
}

function check(source: Source): Report[] {
  return [
    ...operationsIn(source).flatMap((operation) => [...inCopy(source, operation), ...reversedCopy(source, operation)]),
    ...launchesIn(source).flatMap((launch) => inLaunch(source, launch)),
    ...source.locals.flatMap((local) => onHost(source, local)),
    ...source.cfg.nodes.flatMap((node) => inHostCall(source, node)),
  ];
}

export const wrongMemorySpace: Rule = {
  id: "wrong-memory-space",
  severity: "error",
  summary: "Host memory is used as the device's, or the device's as the host's.",
  isMildInTests: true,
  check: (code) => code.in("cpp").cfgs(reading(check), launchesOrCalls),
};
