/** The preprocessor splits arguments at every comma outside parentheses, those of a template or a lambda's captures too. */
import type { Project } from "../../analysis/api/database";
import { lex, type Token } from "../../analysis/api/syntax";
import { applyEdits, offsetAfter } from "../edit/apply-edits";
import type { Edit } from "../fix";

const KEYWORD_BEFORE_CALL = /^(?:return|else|do|throw|co_\w+)$/;

/** Whether a comma inside braces stands directly between the parenthesis at the offset and its partner. */
function hasCommaInBlock(text: string, open: number, end: number): boolean {
  let [parentheses, braces] = [0, 0];
  for (const { text: word } of lex(text, { start: open, end })) {
    parentheses += Number(word === "(") - Number(word === ")");
    if (parentheses === 0) break;
    braces += Number(word === "{") - Number(word === "}");
    if (word === "," && parentheses === 1 && braces > 0) return true;
  }
  return false;
}

/** The index of the innermost parenthesis that is open at the offset, or -1. */
function parenthesisAround(tokens: readonly Token[], offset: number): number {
  let depth = 0;
  return tokens.findLastIndex(
    ({ text, start }) => start < offset && (depth += Number(text === ")") - Number(text === "(")) < 0,
  );
}

/** A name with no definition in the project may be a macro, unless it is a member or is being declared. */
function mayBeMacro(project: Project, path: string, { text: name, start }: Token, before: Token | undefined): boolean {
  if (project.macros.choice(path, name, start).candidates.length > 0) return true;
  const isDeclared = before?.kind === "name" && !KEYWORD_BEFORE_CALL.test(before.text);
  const isMember = /^(?:\.|->|::)$/.test(before?.text ?? "");
  return !isDeclared && !isMember && project.files.index.definers.get(name).function.length === 0;
}

/** Whether the edits put a comma into a block that is, or may be, an argument of a macro. */
export function splitsMacroArgument(project: Project, path: string, edits: readonly Edit[]): boolean {
  const frontEnd = project.frontEnd(path);
  const text = project.files.text.get(path) ?? "";
  const functions = frontEnd.language.hasPreprocessor ? frontEnd.separateFunctions(path) : [];
  return edits.some((edit) => {
    const around = functions.find(({ span }) => span.start < edit.start && edit.end <= span.end);
    if (!around || !edit.text.includes(",")) return false;
    const tokens = lex(text, around.span);
    const at = parenthesisAround(tokens, edit.start);
    const [name, open] = [tokens[at - 1], tokens[at]];
    if (name?.kind !== "name" || !open) return false;
    const before = hasCommaInBlock(text, open.start, around.span.end);
    const after = hasCommaInBlock(
      applyEdits(text, edits),
      offsetAfter(edits, open.start),
      offsetAfter(edits, around.span.end),
    );
    // A comma that is there already shows that the macro takes any number.
    return !before && after && mayBeMacro(project, path, name, tokens[at - 2]);
  });
}
