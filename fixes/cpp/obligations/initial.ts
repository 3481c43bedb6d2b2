/** What a member or container holds before any handle is put there. */
import type { Project } from "../../../analysis/api/database";
import type { Node, Place } from "../../../analysis/api/ir";
import { listedFunction, standardType } from "../../../analysis/api/models";
import { lex, type ClassOutline } from "../../../analysis/api/syntax";
import type { Body } from "../body";
import { declaredType } from "./holder";

const NULL_INITIALIZER = /^(?:=?\{(?:0|NULL|nullptr)?\}|=(?:0|NULL|nullptr))$/;

export interface MemberDeclaration {
  /** Where an initializer goes. */
  readonly end: number;
  readonly initializer: "none" | "null" | "other";
}

export function declarationOfMember(
  project: Project,
  owner: ClassOutline,
  member: string,
): MemberDeclaration | undefined {
  const tokens = lex(project.files.text.get(owner.body.path) ?? "", owner.body);
  let [depth, isInInitializers] = [0, false];
  const found = tokens.flatMap(({ text }, at) => {
    // A constructor's initializer list names the member at the same depth.
    if (depth === 1 && text === ":" && /^(?:\)|noexcept)$/.test(tokens[at - 1]?.text ?? "")) isInInitializers = true;
    if (depth === 1 && text === "{" && /^[)}]$/.test(tokens[at - 1]?.text ?? "")) isInInitializers = false;
    depth += Number(text === "{" || text === "(") - Number(text === "}" || text === ")");
    return depth === 1 && text === member && !isInInitializers && tokens[at - 1]?.text !== "=" ? at : [];
  });
  // Several declarations stand in the branches of an `#if`.
  if (found.length !== 1) return undefined;
  let last = found[0] as number;
  while (tokens[last + 1]?.text === "[") last = tokens.findIndex(({ text }, at) => at > last && text === "]");
  const end = tokens.findIndex(({ text }, at) => at > last && (text === ";" || text === ","));
  const initializer = tokens.slice(last + 1, end).reduce((all, { text }) => all + text, "");
  return {
    end: tokens[last]?.end ?? 0,
    initializer: initializer === "" ? "none" : NULL_INITIALIZER.test(initializer) ? "null" : "other",
  };
}

export function startsEmpty(body: Body, place: Place): boolean {
  const type = declaredType(body, place);
  const model = standardType(type);
  return type?.indirections === 0 && model.isSequence === true && model.startsEmpty === true;
}

/** `a[4] = {}`, `v(n)`, `v(n, nullptr)`, `new T[n]()`, `calloc(…)`. */
export function isFilledWithNull(body: Body, { syntax, instruction }: Node): boolean {
  if (!syntax || instruction.kind !== "assign") return false;
  const text = body.syntax.tokensOf(syntax).reduce((all, token) => all + token.text, "");
  if (/(?:\{(?:0|NULL|nullptr)?\}|\]\(\))$/.test(text)) return true;
  if (body.syntax.tokensOf(syntax).some((token) => listedFunction(token.text)?.givesZeroed)) return true;
  if (!startsEmpty(body, instruction.target)) return false;
  const list = syntax.children.at(-1);
  const count = /^(?:argument|parameter)_list$/.test(list?.type ?? "") ? (list?.children.length ?? 0) : Infinity;
  const isSize = /^\(?[\w.>-]*(?:size\(\)|count|num|n|\d)[\w*+]*\)?$/i.test(text.slice(text.indexOf("(")));
  return (count === 1 && isSize) || (count === 2 && /,(?:0|NULL|nullptr)\)$/.test(text));
}
