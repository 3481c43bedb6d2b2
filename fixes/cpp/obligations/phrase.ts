import { ownSpelling, type Project } from "../../../analysis/api/database";
import type { Cfg, Node, Value, Variable } from "../../../analysis/api/ir";
import { isCudaName } from "../../../analysis/api/models";
import {
  fieldOf,
  flatMap,
  groupBy,
  lex,
  MARKERS,
  type PlacedToken,
  type SyntaxNode,
} from "../../../analysis/api/syntax";
import { isOnePiece } from "../../edit/written";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import type { Position } from "./obligation";
import { keyOf, variablesIn, writtenBy } from "./places";

/** Code that is copied from one place to another, with the variables that it names. */
export interface Phrase {
  readonly text: string;
  readonly variables: readonly Variable[];
}

/** The text of a function's file, and its graph. */
export interface Source {
  readonly text: string;
  readonly cfg: Cfg;
}

export function sourceOf({ layout, cfg }: Body): Source {
  return { text: layout.text, cfg };
}

/** On one line. Refuses what is only part of a macro's expansion. */
export function spell({ text, cfg: { syntax } }: Source, node: SyntaxNode | undefined): string {
  if (!node) return refuse("the code cannot be copied");
  const [first, last] = [syntax.token(node.first), syntax.token(node.last)];
  const isWhole = (token: typeof first, beside: number): boolean =>
    !token.macro || syntax.tokens[beside]?.macro === undefined || syntax.token(beside).site.start !== token.site.start;
  if (!isWhole(first, node.first - 1) || !isWhole(last, node.last + 1)) refuse("a macro spells the code");
  const spelled = text.slice(first.site.start, last.site.end);
  if (spelled === "" || !isOnePiece(syntax, lex(spelled), node) || /\/\/|^\s*#/m.test(spelled))
    refuse("the code cannot be copied");
  return spelled.replace(/\s*[\r\n]\s*/g, " ");
}

export function argumentsOf({ syntax }: Node): readonly SyntaxNode[] {
  return fieldOf(syntax, "arguments")?.children ?? [];
}

/** The names in the code that are looked up where it stands, and not in an object or a namespace. */
export function freeNamesIn(code: string): string[] {
  return code.match(/(?<![\w.]|->|::)[A-Za-z_]\w*(?!\w|::)/g) ?? [];
}

/** A type that the function declares for itself may not be known where the code is copied to. */
export function requireNoLocalAlias({ cfg: { syntax } }: Source, code: string): void {
  // Only a cast or a template's argument can name one.
  if (!/<|\(.*\(/.test(code)) return;
  const names = new Set(freeNamesIn(code));
  let isInTypedef = false;
  syntax.tokens.forEach(({ text }, at) => {
    isInTypedef = text === "typedef" || (isInTypedef && text !== ";");
    const isDeclared = isInTypedef ? syntax.tokens[at + 1]?.text === ";" : syntax.tokens[at - 1]?.text === "using";
    if (isDeclared && names.has(text)) refuse("it names a type of the function's own");
  });
}

/** A library's name, through the portability layer that the token `like` goes through. */
export function spelledBeside(project: Project, name: string, like: PlacedToken | undefined): string {
  return ownSpelling(project, name, like) ?? refuse(`the project's portability layer lacks ${name}`);
}

/**
 * As the compiler sees it, `pfn_cuMemFree` where a check pastes the prefix on, but `gpuFree` where a portability layer
 * gives the name. `api->cuMemFree` names a variable. `rename` makes it the callee of another function.
 */
export function calleeOf(project: Project, { cfg }: Source, call: Node, rename = (word: string) => word): Phrase {
  const callee = fieldOf(call.syntax, "function") ?? refuse("the call cannot be copied");
  const words = cfg.syntax
    .tokensOf(callee)
    .map((token) => (isCudaName(token.text) ? spelledBeside(project, rename(token.text), token) : rename(token.text)));
  if (words[0] === MARKERS.initialize) refuse("the call cannot be copied");
  const text = words.reduce((start, word) => start + (/\w$/.test(start) && /^\w/.test(word) ? " " : "") + word);
  return { text, variables: freeNamesIn(text).flatMap((name) => variableBefore(cfg, call, name) ?? []) };
}

const localsByCfg = new WeakMap<Cfg, ReadonlyMap<string, readonly Variable[]>>();

/** The last one of that name that is declared ahead of the call. */
function variableBefore(cfg: Cfg, call: Node, name: string): Variable | undefined {
  const locals =
    localsByCfg.get(cfg) ??
    groupBy(
      flatMap(flatMap(cfg.nodes, writtenBy), (place) => (place.kind === "variable" ? place.variable : [])),
      (variable) => variable.name,
    );
  localsByCfg.set(cfg, locals);
  const isAhead = ({ declaration }: Variable): boolean => (declaration?.first ?? 0) < (call.syntax?.first ?? 0);
  return locals.get(name)?.findLast(isAhead) ?? [...cfg.parameters, ...cfg.captures].find((one) => one.name === name);
}

/** An argument that can be evaluated again: it calls nothing and changes nothing. */
export function repeatable(source: Source, call: Node, at: number): Phrase {
  const value: Value | undefined = call.instruction.kind === "call" ? call.instruction.arguments[at] : undefined;
  const syntax = argumentsOf(call)[at];
  if (!value || !syntax) return refuse("an argument of the release is unknown");
  const changes = (node: SyntaxNode): boolean =>
    /^(?:assignment|update|new)_expression$/.test(node.type) || node.children.some(changes);
  const variables = variablesIn(value);
  if (changes(syntax) || variables.some(({ role }) => role === "temporary")) refuse("an argument cannot be repeated");
  return { text: spell(source, syntax), variables };
}

export function requireVisible(body: Body, variables: readonly Variable[], { statement, side }: Position): void {
  const isVisible = (variable: Variable): boolean =>
    body.sees(statement, variable) || (side === "after" && variable.declaration === statement.syntax);
  if (!variables.every(isVisible)) refuse("a variable is out of scope there");
}

/** Refuses if one of the variables may get another value after `since`, and before `until` or `since` again. */
export function requireUnchanged(
  body: Body,
  variables: readonly Variable[],
  since: Node,
  until?: readonly Node[],
): void {
  if (variables.length === 0) return;
  const keys = new Set(variables.map((variable) => keyOf({ kind: "variable", variable })));
  const isAgain = (node: Node): boolean => node === since;
  const writes = [...body.after([since], isAgain)].filter(
    (node) => node !== since && writtenBy(node).some((place) => keys.has(keyOf(place))),
  );
  const later = body.after(writes, isAgain);
  if (until ? until.some((node) => later.has(node)) : writes.length > 0) refuse("an argument changes in between");
}
