/** A function that the outline misses, such as an old-style definition or one whose name stands in parentheses. */
import { type Files } from "../../index/files";
import { GPU_CALL_TEXT } from "../../models/dialects/spelling";
import { isHostLibrary, listedFunction } from "../../models/lookup";
import { flattenBranches } from "../../syntax/flatten";
import { lex, type Token } from "../../syntax/lexer";
import type { SkippedFunction } from "../front-end";

/** A type stands before the name where it is declared. */
function isAcquiringCall(tokens: readonly Token[], at: number): boolean {
  const [before, name, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  const api = name && after?.text === "(" ? listedFunction(name.text) : undefined;
  return (
    api !== undefined &&
    !isHostLibrary(api.library) &&
    api.acquires.length > 0 &&
    /^(?:[;{}(=]|return)$/.test(before?.text ?? "")
  );
}

/** The first acquisition of each stretch between two functions. */
export function acquisitionsOutsideFunctions(files: Files, path: string): SkippedFunction[] {
  if (!files.spellsCudaCall.get(path)) return [];
  const text = files.text.get(path) ?? "";
  const spans = files.outline.get(path).functions.map(({ span }) => span);
  const gaps = [0, ...spans.map(({ end }) => end)]
    .map((start, at) => ({ start, end: spans[at]?.start ?? text.length }))
    .filter(
      (gap) =>
        GPU_CALL_TEXT.test(text.slice(gap.start, gap.end)) &&
        lex(text, gap).some((_, at, all) => isAcquiringCall(all, at)),
    );
  // Only now, as this reads the whole file: code that no build compiles is not missed.
  const { tokens } = flattenBranches(gaps.length > 0 ? lex(text) : []);
  const calls = tokens.filter((_, at) => isAcquiringCall(tokens, at));
  return gaps.flatMap((gap) => {
    const call = calls.find(({ start }) => gap.start <= start && start < gap.end);
    const reason = "this call stands in no function that could be recognised";
    return call ? { name: call.text, span: { path, start: call.start, end: call.end }, reason } : [];
  });
}
