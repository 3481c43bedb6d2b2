/** A function that chooses its device, but not ahead of all its work. */
import { argumentsOf, isPreprocessorTest } from "../../../analysis/api/database";
import { cudaApiOf, isCall, isLaunch, type CallNode } from "../../../analysis/api/ir";
import { choosesDevice } from "../../../analysis/api/models";
import { ancestorsOf, baseName, encloses, fieldOf, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Source } from "../../common/expressions";
import type { Report } from "../../rule";

interface Choice {
  readonly syntax: SyntaxNode;
  readonly device: SyntaxNode | undefined;
}

/** The function's only call that sets the device, or its only guard. With two, it works on several on purpose. */
function onlyChoice(source: Source): Choice | undefined {
  const { cfg } = source;
  const settings = cfg.nodes.filter(isCall).filter((node) => cudaApiOf(node)?.setting?.kind.id === "device");
  const guards = source.locals.filter(({ role, type }) => role === "local" && choosesDevice(baseName(type)));
  const [setting, guard] = [settings[0], guards[0]];
  const places = new Set(settings.map(({ span }) => span.start));
  if (places.size + guards.length !== 1) return undefined;
  if (guard?.declarator) return { syntax: guard.declarator, device: guard.initializers[0] };
  const syntax = setting && cudaApiOf(setting)?.setting?.role === "set" ? setting.syntax : undefined;
  return syntax && { syntax, device: argumentsOf(syntax)[0] };
}

/** It makes something on the current device. */
function creates(node: CallNode): boolean {
  const api = cudaApiOf(node);
  return (
    api?.acquires.some(({ kind }) => kind.space !== undefined || kind.id === "stream") === true && !api.isAsynchronous
  );
}

/** It goes to the current device's default stream. */
function queuesOnDefault(source: Source, node: CallNode): boolean {
  const api = cudaApiOf(node);
  if (api) return api.action === "fill" && !api.isAsynchronous;
  return isLaunch(node) && argumentsOf(argumentsOf(node.syntax)[0]).length === 2 && source.cfg.role !== "lambda";
}

/** Nothing on the way to the call is named as if it chose a device, or calls something that is. */
function isOnCallersDevice(source: Source, work: CallNode, choice: Choice): boolean {
  return source.cfg.nodes
    .slice(0, work.index)
    .filter(isCall)
    .filter(({ syntax }) => !syntax || !(encloses(choice.syntax, syntax) || encloses(syntax, choice.syntax)))
    .every(({ instruction: { name, callee } }) => {
      const inner = callee.kind === "project" ? callee.candidates.flatMap(({ mentions }) => [...mentions]) : [];
      return ![name, ...inner].some(choosesDevice);
    });
}

/** The other arm of the `if` in one of whose arms the choice stands, unless the test is about the device. */
function siblingOf(source: Source, { syntax, device }: Choice): SyntaxNode | undefined {
  const test = ancestorsOf(syntax).find((node) => node.type === "if_statement" && source.cfg.syntax.isWritten(node));
  const arms = [fieldOf(test, "consequence"), fieldOf(test, "alternative")];
  if (!test || isPreprocessorTest(source.cfg.syntax, test) || !arms.some((arm) => encloses(arm ?? test, syntax) && arm))
    return undefined;
  const tested = source.words(fieldOf(test, "condition"));
  const isAboutDevice = tested.some((word) => /^[a-z]/i.test(word) && source.words(device).includes(word));
  return isAboutDevice ? undefined : arms.find((arm) => arm && !encloses(arm, syntax));
}

export function workOffChosenDevice(source: Source): Report[] {
  const choice = onlyChoice(source);
  if (!choice?.device || source.constant(choice.device) !== undefined) return [];
  const calls = source.cfg.nodes.filter(isCall);
  const sibling = siblingOf(source, choice);
  const inSibling = calls.find(
    (node) => sibling && encloses(sibling, node.syntax) && (creates(node) || queuesOnDefault(source, node)),
  );
  // A device that the caller names is meant for the whole function.
  const isForAll =
    source.local(choice.device)?.role === "parameter" &&
    !ancestorsOf(choice.syntax).some(
      (node) => /^(?:if|for|while|switch)_/.test(node.type) && source.cfg.syntax.isWritten(node),
    );
  const early = calls.find(
    (node) => isForAll && (node.syntax?.last ?? Infinity) < choice.syntax.first && creates(node),
  );
  const work = inSibling ?? early;
  if (!work || !isOnCallersDevice(source, work, choice)) return [];
  const { name } = work.instruction;
  const where = inSibling ? "only in the other branch" : "only later";
  return [
    {
      span: work.span,
      symbol: name,
      impact: "high",
      message: `${name} works on the caller's device: ${source.quote(choice.device)} is made current ${where}`,
      trace: [{ span: source.span(choice.syntax), message: "The device is chosen here" }],
    },
  ];
}
