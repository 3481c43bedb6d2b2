/** What a callee gets besides its arguments: defaults, and the flags of its template, as in `check<false>(status)`. */
import { placeOf, read, type Value } from "../../../ir/cfg";
import { closingAngle, splitAtCommas } from "../../../syntax/brackets";
import { literalValue, type Declared, type Word } from "../../../syntax/declarators";
import type { FunctionOutline } from "../../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { Builder } from "./builder";

function constant(value: number | undefined): Value | undefined {
  return value === undefined ? undefined : { kind: "constant", value };
}

function flagValue(builder: Builder, flag: Declared, given: readonly Word[] | undefined): Value | undefined {
  if (!given) return constant(flag.literal);
  const name = given.length === 1 ? (given[0] as Word).text : "";
  const isOwnFlag = builder.cfg.outline.flags?.some((own) => own?.name === name);
  const variable = isOwnFlag ? builder.find(name) : undefined;
  return variable ? read(placeOf(variable)) : constant(literalValue(given));
}

function templateArgumentsOf({ cfg: { syntax } }: Builder, call: SyntaxNode): (readonly Word[])[] {
  const callee = fieldOf(call, "function");
  const words = callee ? syntax.tokensOf(callee) : [];
  const open = words.findIndex(({ text }, at) => text === "<" && closingAngle(words, at) === words.length - 1);
  return open < 0 ? [] : splitAtCommas(words.slice(open + 1, -1));
}

/** By the name of the parameter. */
export function impliedArguments(
  builder: Builder,
  callee: FunctionOutline,
  count: number,
  call: SyntaxNode,
): ReadonlyMap<string, Value> | undefined {
  const { parameters, flags = [] } = callee;
  if (count >= parameters.length && flags.length === 0) return undefined;
  const implied = new Map<string, Value>();
  const note = (name: string, value: Value | undefined): unknown => value && implied.set(name, value);
  const declared = count < parameters.length ? builder.symbols.withDefaults(callee) : parameters;
  parameters.forEach(({ name }, at) => at >= count && note(name, constant(declared[at]?.literal)));
  const templateArguments = flags.length > 0 ? templateArgumentsOf(builder, call) : [];
  // With no list, a flag is deduced or is its class's.
  const isListed = templateArguments.length > 0 || flags.every((flag) => !flag || flag.hasInitializer);
  flags.forEach((flag, at) => flag && isListed && note(flag.name, flagValue(builder, flag, templateArguments[at])));
  return implied.size > 0 ? implied : undefined;
}
