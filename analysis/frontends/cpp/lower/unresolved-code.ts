/** Unresolved code that stands within the function, and so can name its variables without being given them. */
import type { Cfg } from "../../../ir/cfg";
import { isReleaseName, namesOtherPurpose } from "../../../models/naming";
import { looksLikeMacro } from "../../../models/words";
import { MARKERS } from "../../../syntax/markers";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { Builder } from "./builder";
import { emitCall } from "./call";
import { addressOf, readVariable } from "./expression";

/** It is the last statement of the function, or the last before a `return`. */
function isEpilogue({ cfg }: Builder, statement: SyntaxNode): boolean {
  const siblings = statement.parent?.children ?? [];
  const next = siblings[siblings.indexOf(statement) + 1];
  if (next) return next.type === "return_statement";
  return cfg.syntax.tokens.slice(statement.last + 1, cfg.body.last).every(({ text }) => text === "}" || text === ";");
}

/**
 * An `#include`, a macro such as `CLEANUP` or `FREE_ALL(-1)`, or one on the way out whose name tells of no other purpose.
 * One that is given a variable releases that one.
 */
export function isUnresolvedCode(builder: Builder, statement: SyntaxNode): boolean {
  const name = builder.word(statement);
  if (name === MARKERS.included) return true;
  if (!looksLikeMacro(name)) return false;
  if (!isReleaseName(name) && (namesOtherPurpose(name) || !isEpilogue(builder, statement))) return false;
  const [expression] = statement.children;
  if (expression?.type === "identifier") return true;
  const list = expression?.type === "call_expression" ? fieldOf(expression, "arguments") : undefined;
  if (list?.first !== statement.first + 1) return false;
  const isGivenNothing = builder.cfg.syntax.tokensOf(list).every(({ kind }) => kind !== "name");
  return isGivenNothing && builder.symbols.functions(name, [], builder.viewpoint).length === 0;
}

/** It is an unresolved call that gets the address of everything in scope. */
export function lowerUnresolvedCode(builder: Builder, statement: SyntaxNode): void {
  const variables = builder.namesInScope().flatMap((name) => builder.find(name) ?? []);
  const values = variables.map((variable) => addressOf(builder, readVariable(builder, variable)).value);
  const receiver = builder.useSelf();
  emitCall(builder, { name: MARKERS.included, callee: { kind: "unknown" }, receiver, arguments: values }, statement);
}

export function holdsUnresolvedCode(cfg: Cfg | undefined): boolean {
  const nodes = cfg?.nodes ?? [];
  return nodes.some(({ instruction }) => instruction.kind === "call" && instruction.name === MARKERS.included);
}
