/** A call into the bindings becomes the C call that it makes, and what the module then does with its status and outputs. */
import { NONZERO, NULL, placeOf, read, UNKNOWN, type Node, type Value, type Variable } from "../../../ir/cfg";
import {
  functionAt,
  givesStatusInPlaceOfRaising,
  INNER_HANDLES,
  isHandleTypeAt,
  MAY_GIVE_NULL,
  memberAt,
  statusTypeAt,
  withoutOutputs,
  type BoundFunction,
} from "../../../models/python/bindings";
import { RESULT_HOOK } from "../../../models/python/standard";
import { describesStatus } from "../../../models/usage";
import type { SyntaxNode } from "../../../syntax/parser";
import { globalsOf } from "../definitions";
import { externalName, type Shape } from "../shapes";
import { allOf, type Arguments } from "./arguments";
import { NONE_OPERAND, TEXT_OPERAND, UNKNOWN_OPERAND, type Builder, type Operand } from "./builder";
import { branchOn, constant, intendedStatus, operation } from "./conditions";
import { containerOf, tupleOf, valueOf } from "./tuples";

/** The names of the parameters that follow the handle in a release. */
const TRAILING_PARAMETER = /^h?stream$|size$/i;

function inOrder({ positional, named }: Arguments, { api }: BoundFunction): Operand[] {
  const rank = (name: string): number => Number(api.releases.length > 0 && TRAILING_PARAMETER.test(name));
  return [...positional, ...[...named].sort(([one], [other]) => rank(one) - rank(other)).map(([, value]) => value)];
}

function outputShape({ api, module }: BoundFunction, source: Node): Shape | undefined {
  if (MAY_GIVE_NULL.has(api.name) && module.package === "cuda") return { kind: "handle", nullFrom: api.name };
  return api.acquires.length > 0 ? { kind: "handle", source } : undefined;
}

function noteLookup(builder: Builder, { api, name }: BoundFunction, code: Operand | undefined, call: SyntaxNode): void {
  if (!code?.syntax || builder.isInHelper) return;
  const { shape } = intendedStatus(builder, code, code.syntax, "converted", call);
  const given = shape?.kind === "status" ? shape.library : undefined;
  if (given && given !== api.library)
    builder.cfg.notes.foreignStatuses.push({ call, name, wanted: api.library, given });
}

/** The node, and its status. */
function emitCall(
  builder: Builder,
  bound: BoundFunction,
  callee: Operand,
  values: readonly Value[],
  syntax: SyntaxNode,
): { node: Node; status: Operand } {
  const { api, name, module } = bound;
  const { node, value } = builder.call({ name, callee: { kind: "api", api }, arguments: values }, syntax);
  if (builder.isInHelper && api.errorString === undefined) builder.activation.status = value;
  if (callee.syntax) builder.cfg.notes.callees.set(node, callee.syntax);
  builder.cfg.notes.bound.set(node, bound);
  const library = module.library ?? api.library;
  return { node, status: { value, shape: { kind: "status", library } } };
}

function raiseOnFailure(builder: Builder, { value }: Operand, syntax: SyntaxNode): void {
  const [whenTrue, whenFalse] = [builder.label(), builder.label()];
  branchOn(builder, value, { whenTrue, whenFalse }, syntax);
  builder.place(whenTrue);
  builder.raise(undefined, syntax);
  builder.place(whenFalse);
}

/** Through ctypes, the outputs are written to the objects that the call is given references to. */
function callInC(
  builder: Builder,
  bound: BoundFunction,
  callee: Operand,
  given: Arguments,
  syntax: SyntaxNode,
): Operand {
  const { api } = bound;
  const operands = allOf(given);
  if (describesStatus(api) && api.errorString === undefined) return TEXT_OPERAND;
  const { acquires, setting, part } = api;
  const call = acquires[0]?.call;
  const saved = setting?.role === "set" ? undefined : setting?.argument;
  const output = call && call.via !== "subject" ? call.argument : (saved ?? part?.to);
  const isFollowed =
    output === undefined || (given.isExact && operands[output]?.referent !== undefined && !call?.field);
  const values = operands.map((operand): Value =>
    operand.referent ? { kind: "address", place: operand.referent } : valueOf(builder, operand),
  );
  const { status } = emitCall(
    builder,
    isFollowed ? bound : { ...bound, api: withoutOutputs(api) },
    callee,
    values,
    syntax,
  );
  // A function with an `errcheck` passes its status there, and the usual one raises.
  const { module } = builder.activation.definition.locals;
  if (globalsOf(module).owner?.mentions.has(RESULT_HOOK) && api.library.status) raiseOnFailure(builder, status, syntax);
  return api.library.status ? status : UNKNOWN_OPERAND;
}

function callFunction(
  builder: Builder,
  bound: BoundFunction,
  callee: Operand,
  given: Arguments,
  syntax: SyntaxNode,
): Operand {
  const { api, outputs, isOpen, name, module } = bound;
  const { library, convention } = module;
  if (convention === "c") return callInC(builder, bound, callee, given, syntax);
  const operands = inOrder(given, bound);
  const origin = { name, library, call: builder.isInHelper ? undefined : syntax };
  if (describesStatus(api) && convention === "tuple") {
    noteLookup(builder, bound, operands[0], syntax);
    const success: Operand = { value: constant(0), shape: { kind: "status", library } };
    if (api.errorString === undefined) return tupleOf([success, TEXT_OPERAND], false, origin);
  }
  const values = operands.map((operand) => valueOf(builder, operand));
  const inner = values[INNER_HANDLES.get(api.name) ?? -1];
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
    // A binding may fill in the arguments before an output by itself.
    while (values.length < position) values.push(UNKNOWN);
    values.splice(position, Number(isExchange), { kind: "address", place });
    const nameIt = (target: string): void => void (variable.name ||= target);
    return { value: read(place), nameIt };
  });
  const { node, status } = emitCall(builder, bound, callee, values, syntax);
  if (results[0]) results[0] = { ...results[0], shape: outputShape(bound, node) };
  if (inner) {
    const part = { value: operation("+", inner, UNKNOWN) };
    results.push(name.includes("Enumerate") ? containerOf(builder, [part], syntax) : part);
  } else if (isOpen) results.push({ value: UNKNOWN, shape: outputShape(bound, node) });
  if (convention === "tuple") return tupleOf([status, ...results], isOpen, origin);
  if (module.package === "cupy" && givesStatusInPlaceOfRaising(api)) return status;
  raiseOnFailure(builder, status, syntax);
  return module.package === "cuda" && results.length > 1 ? tupleOf(results) : (results[0] ?? NONE_OPERAND);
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
  const { member, module } = memberAt(name) ?? {};
  if (member === undefined || module?.convention !== "tuple") return undefined;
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
