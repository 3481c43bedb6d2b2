/**
 * Check helpers. A resolved one is lowered in place, like a macro, since what it does hangs on the length of the tuple
 * or on the function that it is given. So its meaning comes from its definition, never from its name.
 */
import { checkPatterns, type CheckMeaning } from "../../../base/settings";
import type { Value } from "../../../ir/cfg";
import { isFailureTestName } from "../../../models/naming";
import { listedFunction } from "../../../models/lookup";
import { functionAt, RAISING_CHECKS } from "../../../models/python/bindings";
import type { SyntaxNode } from "../../../syntax/parser";
import type { PythonFunction } from "../definitions";
import { externalName, isResult } from "../shapes";
import { callBindings } from "./api-call";
import type { Arguments } from "./arguments";
import { NONE_OPERAND, type Activation, type Builder, type Label, type Operand } from "./builder";
import { branchOn } from "./conditions";
import { joinPaths } from "./expression";
import { lowerBody } from "./function";
import { itemOf, itemsOf, tupleOf, valueOf } from "./tuples";
import { bindName } from "./variables";

/** Helpers of helpers are followed this deep; further ones by their summaries. */
const MAX_DEPTH = 4;
/** A longer function does more than check, and each call would copy it. */
const MAX_TOKENS = 600;

function isCheckable({ shape, items }: Operand): boolean {
  return (
    shape?.kind === "status" ||
    isResult(shape) ||
    functionAt(externalName(shape)) !== undefined ||
    items?.some(isCheckable) === true
  );
}

function statusAmong(builder: Builder, operands: readonly Operand[]): Value | undefined {
  const all = operands.flatMap((operand) =>
    operand.shape?.kind === "status" ? operand : isResult(operand.shape) ? itemOf(builder, operand, 0) : [],
  );
  return all.length === 1 ? all[0]?.value : undefined;
}

/** Its caller may be given the `None` of an unknown code. */
export function looksUpError({ mentions }: PythonFunction): boolean {
  return [...mentions].some((name) => listedFunction(name)?.errorString !== undefined);
}

/** Undefined if the function is no check helper. The operands go with its parameters, `self` too. */
export function inlineCheck(
  builder: Builder,
  definition: PythonFunction,
  operands: readonly Operand[],
  syntax: SyntaxNode,
): Operand | undefined {
  const caller = builder.activation;
  const callers: Activation[] = [];
  for (let outer: Activation | undefined = caller; outer; outer = outer.caller) callers.push(outer);
  const { block, signature, locals, span } = definition;
  const isFit =
    (operands.some(isCheckable) || looksUpError(definition)) &&
    callers.length <= MAX_DEPTH &&
    block.last - block.first <= MAX_TOKENS &&
    !locals.module.errors.some((offset) => span.start <= offset && offset <= span.end) &&
    !builder.surroundings.opens(definition);
  if (!isFit) return undefined;

  const paths: [Label, Operand][] = [];
  const leave = (result: Operand): void => {
    const label = builder.label();
    builder.unwindTo(0);
    builder.jump(label);
    paths.push([label, result]);
  };
  const { expectsExceptions } = builder;
  builder.expectsExceptions = false;
  builder.activation = {
    definition,
    variables: new Map(),
    aliases: new Map(),
    caller,
    site: caller.site ?? syntax,
    frames: [],
    status: statusAmong(builder, operands) ?? caller.status,
    leave,
  };
  signature.forEach(({ name }, at) => {
    const operand = operands[at] ?? NONE_OPERAND;
    if (locals.bindings.get(name)?.length === 1) builder.activation.aliases.set(name, operand);
    else bindName(builder, name, operand, syntax);
  });
  lowerBody(builder);
  const result = joinPaths(builder, paths, syntax);
  [builder.activation, builder.expectsExceptions] = [caller, expectsExceptions];
  // The helper has read them; a test of what it gives is no test of a status.
  builder.statuses.length = 0;
  return result;
}

function onFailure(
  builder: Builder,
  meaning: CheckMeaning | undefined,
  name: string,
  status: Operand,
  syntax: SyntaxNode,
): void {
  if (meaning === "continue" || meaning === "return") return;
  const value = valueOf(builder, status);
  if (!meaning)
    return void builder.call({ name, callee: { kind: "unknown", isCheck: true }, arguments: [value] }, syntax);
  const [whenTrue, whenFalse] = [builder.label(), builder.label()];
  branchOn(builder, value, { whenTrue, whenFalse }, syntax);
  builder.place(whenTrue);
  if (meaning === "throw") builder.raise(undefined, syntax);
  else builder.emit({ kind: "terminate" }, syntax);
  builder.place(whenFalse);
}

/**
 * A check whose definition is unresolved, or that the configuration explains. It gives the outputs without the status,
 * as such helpers do. Undefined if the call is none.
 */
export function callHiddenCheck(
  builder: Builder,
  name: string,
  given: Arguments,
  syntax: SyntaxNode,
  guess?: CheckMeaning,
): Operand | undefined {
  const { checks } = builder.surroundings.settings;
  const meaning = Object.hasOwn(checks, name)
    ? checks[name]
    : RAISING_CHECKS.test(name)
      ? "throw"
      : checkPatterns(checks)(name);
  const [first, ...others] = given.positional;
  if (!first || (!meaning && !isFailureTestName(name))) return undefined;
  if (/^assert[A-Z]/.test(name)) return assertion(builder, name, first, others[0], syntax);
  const isFunction = functionAt(externalName(first.shape)) !== undefined;
  const checked = (isFunction && callBindings(builder, first, { ...given, positional: others }, syntax)) || first;
  const [status, ...outputs] = isResult(checked.shape) ? (itemsOf(builder, checked) ?? []) : [checked];
  if (status?.shape?.kind !== "status" || (!meaning && /^_*(?:error|warn)/.test(name))) return undefined;
  onFailure(builder, meaning ?? guess, name, status, syntax);
  const isOpen = checked.shape?.kind === "tuple" && checked.shape.isOpen;
  return outputs.length > 1 ? tupleOf(outputs, isOpen) : (outputs[0] ?? NONE_OPERAND);
}

/** `unittest`'s `assertEqual(status, SUCCESS)`. Its other assertions are no checks. */
function assertion(
  builder: Builder,
  name: string,
  first: Operand,
  second: Operand | undefined,
  syntax: SyntaxNode,
): Operand | undefined {
  const isSuccess = (operand: Operand | undefined): boolean =>
    operand?.value.kind === "constant" && operand.value.value === 0;
  const status = isSuccess(second) ? first : isSuccess(first) ? second : undefined;
  if (!/^assert(?:Equal|Is)$/.test(name) || status?.shape?.kind !== "status") return undefined;
  onFailure(builder, "throw", name, status, syntax);
  return NONE_OPERAND;
}
