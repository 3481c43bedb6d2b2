/** A call into `cuda.bindings` becomes the C call that it makes, and a tuple of the status and the outputs. */
import { NONZERO, NULL, placeOf, read, UNKNOWN, type Node, type Value, type Variable } from "../../../ir/cfg";
import {
  functionAt,
  INNER_HANDLES,
  isHandleTypeAt,
  MAY_GIVE_NULL,
  memberAt,
  statusTypeAt,
  type BoundFunction,
} from "../../../models/python/bindings";
import { describesStatus } from "../../../models/usage";
import type { SyntaxNode } from "../../../syntax/parser";
import { externalName, type Shape } from "../shapes";
import { allOf, type Arguments } from "./arguments";
import { TEXT_OPERAND, UNKNOWN_OPERAND, type Builder, type Operand } from "./builder";
import { constant, intendedStatus, operation } from "./conditions";
import { containerOf, tupleOf, valueOf } from "./tuples";

/** The names of the parameters that follow the handle in a release. */
const TRAILING_PARAMETER = /^h?stream$|size$/i;

function inOrder({ positional, named }: Arguments, { api }: BoundFunction): Operand[] {
  const rank = (name: string): number => Number(api.releases.length > 0 && TRAILING_PARAMETER.test(name));
  return [...positional, ...[...named].sort(([one], [other]) => rank(one) - rank(other)).map(([, value]) => value)];
}

function outputShape({ api }: BoundFunction, source: Node): Shape | undefined {
  if (MAY_GIVE_NULL.has(api.name)) return { kind: "handle", nullFrom: api.name };
  return api.acquires.length > 0 ? { kind: "handle", source } : undefined;
}

function noteLookup(builder: Builder, { api }: BoundFunction, code: Operand | undefined, call: SyntaxNode): void {
  if (!code?.syntax || builder.isInHelper) return;
  const { shape } = intendedStatus(builder, code, code.syntax, "converted", call);
  const given = shape?.kind === "status" ? shape.library : undefined;
  if (given && given !== api.library)
    builder.cfg.notes.foreignStatuses.push({ call, name: api.name, wanted: api.library, given });
}

function callFunction(
  builder: Builder,
  bound: BoundFunction,
  callee: Operand,
  given: Arguments,
  syntax: SyntaxNode,
): Operand {
  const { api, outputs, isOpen } = bound;
  const { name, library } = api;
  const operands = inOrder(given, bound);
  const status = (value: Value): Operand => ({ value, shape: { kind: "status", library } });
  const origin = { name, library, call: builder.isInHelper ? undefined : syntax };
  if (describesStatus(api)) {
    noteLookup(builder, bound, operands[0], syntax);
    if (api.errorString === undefined) return tupleOf([status(constant(0)), TEXT_OPERAND], false, origin);
  }
  const values = operands.map((operand) => valueOf(builder, operand));
  const inner = values[INNER_HANDLES.get(name) ?? -1];
  const results = outputs.map((position, at): Operand => {
    const variable: { -readonly [Key in keyof Variable]: Variable[Key] } = builder.temporary();
    const place = placeOf(variable);
    const isExchange = api.setting?.role === "exchange";
    builder.assign(
      place,
      isExchange
        ? (values[position] ?? UNKNOWN)
        : at === 0 && (!api.bracket || api.acquires.length > 0)
          ? NULL
          : UNKNOWN,
      syntax,
    );
    values.splice(position, Number(isExchange), { kind: "address", place });
    const nameIt = (target: string): void => void (variable.name ||= target);
    return { value: read(place), nameIt };
  });
  const { node, value } = builder.call({ name, callee: { kind: "api", api }, arguments: values }, syntax);
  if (builder.isInHelper && api.errorString === undefined) builder.activation.status = value;
  if (callee.syntax) builder.cfg.notes.callees.set(node, callee.syntax);
  if (results[0]) results[0] = { ...results[0], shape: outputShape(bound, node) };
  if (inner) {
    const part = { value: operation("+", inner, UNKNOWN) };
    results.push(name.includes("Enumerate") ? containerOf(builder, [part], syntax) : part);
  } else if (isOpen)
    results.push(MAY_GIVE_NULL.has(name) ? { value: UNKNOWN, shape: outputShape(bound, node) } : UNKNOWN_OPERAND);
  return tupleOf([status(value), ...results], isOpen, origin);
}

/** Undefined if the callee is nothing of the bindings'. */
export function callBindings(
  builder: Builder,
  callee: Operand,
  given: Arguments,
  syntax: SyntaxNode,
): Operand | undefined {
  const name = externalName(callee.shape);
  const operands = allOf(given);
  const bound = functionAt(name, operands.length > 0);
  if (bound) return callFunction(builder, bound, callee, given, syntax);
  const member = memberAt(name)?.member;
  if (member === undefined) return undefined;
  const [first] = operands;
  const library = statusTypeAt(name);
  if (library) return { value: first?.value ?? UNKNOWN, shape: { kind: "status", library } };
  if (isHandleTypeAt(name)) {
    const value = first ? valueOf(builder, first) : NULL;
    const isNull = value.kind === "constant" && value.value === 0;
    return { value, shape: { kind: "handle", nullFrom: isNull ? member : undefined }, nameIt: first?.nameIt };
  }
  if (!/^(?:CU|cuda|make_)/.test(member)) return /^cu|^sizeof$/.test(member) ? { value: NONZERO } : undefined;
  return { ...containerOf(builder, operands, syntax), shape: { kind: "struct" } };
}
