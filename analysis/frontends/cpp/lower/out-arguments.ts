/** Unresolved code may take a variable by reference. Its old value would then hide all that depends on the new one. */
import { placeOf, UNKNOWN, type Value, type Variable } from "../../../ir/cfg";
import { valuesGivenTo, variableIn } from "../../../ir/search";
import { baseName } from "../../../syntax/declarators";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { isNumber } from "../resolve/types";
import type { Builder } from "./builder";
import type { Typed } from "./expression";

const CHANGES = /^(?:[-+*/%&|^]?=|<<=|>>=|\+\+|--)$/;
const WIDE_NUMBER = /^(?:long|u?int64_t)$/;

function isConstant({ cfg }: Builder, declaration: SyntaxNode, isPointer: boolean): boolean {
  const words = cfg.syntax.tokensOf(declaration).map(({ text }) => text);
  return words.some((word, at) => word === "constexpr" || (word === "const" && (!isPointer || words[at - 1] === "*")));
}

/** A local that starts as zero, is first named in the call, and is changed nowhere else, is there to be filled. */
function awaitsValue(builder: Builder, variable: Variable, call: SyntaxNode): boolean {
  const { cfg, types } = builder;
  const { role, type, declaration, name } = variable;
  if (role !== "local" || variable.cfg !== cfg || !declaration || !type) return false;
  const known = types.know(type);
  const mayHoldHandle = known?.category === "pointer" || WIDE_NUMBER.test(baseName(type));
  if (!mayHoldHandle && !isNumber(known)) return false;
  const { tokens } = cfg.syntax;
  for (let at = declaration.last + 1; at < (declaration.parent?.last ?? 0); at++) {
    if (tokens[at]?.text !== name) continue;
    if (mayHoldHandle && tokens[at - 1]?.text === "&") return false;
    if (at < call.first || CHANGES.test(tokens[at + 1]?.text ?? "") || /^(?:\+\+|--)$/.test(tokens[at - 1]?.text ?? ""))
      return false;
  }
  return (
    !isConstant(builder, declaration, known?.category === "pointer") &&
    valuesGivenTo(cfg, variable).every((value) => value.kind === "constant" && value.value === 0)
  );
}

/** For a call whose declaration is unresolved. */
export function noteOutArguments(builder: Builder, values: readonly Value[], call: SyntaxNode): void {
  for (const value of values) {
    const variable = variableIn(value);
    if (variable && awaitsValue(builder, variable, call))
      builder.emit({ kind: "assign", target: placeOf(variable), value: UNKNOWN, isGuess: true }, call);
  }
}

/** The item is filled from a stream. Only numbers and strings, so that no handle is lost. */
export function noteReadInto(builder: Builder, { value, type }: Typed, node: SyntaxNode): void {
  if (value.kind === "read" && (isNumber(type) || type?.category === "string"))
    builder.assign(value.place, UNKNOWN, node);
}

/** Whether a `>>` reads from a stream, as against shifting a number. */
export function isExtraction(builder: Builder, node: SyntaxNode, { type }: Typed): boolean {
  if (node.parent?.type === "expression_statement" || /stream$/.test(baseName(type?.type))) return true;
  const left = fieldOf(node, "left");
  return left !== undefined && builder.cfg.syntax.tokensOf(left).some(({ text }) => text === "cin");
}
