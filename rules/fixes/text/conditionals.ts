import { lex } from "../../../analysis/syntax/lexer";

interface Conditional {
  readonly start: number;
  readonly command: string;
}

/** The fixes of one file are planned in a row, and ask thousands of times. */
let last: { readonly text: string; readonly conditionals: readonly Conditional[] } | undefined;

function conditionalsIn(text: string): readonly Conditional[] {
  if (last?.text === text) return last.conditionals;
  const conditionals = lex(text, { only: "directive" }).flatMap(({ text: directive, start }) => {
    const command = /^#\s*(if|el|endif)/.exec(directive)?.[1];
    return command ? { start, command } : [];
  });
  last = { text, conditionals };
  return conditionals;
}

/** How the `#if` nesting changes over a stretch of text: whether it leaves the branch it starts in, and where it ends. */
export function nestingOver(text: string, start: number, end: number): { leavesBranch: boolean; depth: number } {
  let [leavesBranch, depth] = [false, 0];
  for (const { start: at, command } of conditionalsIn(text)) {
    if (at < start || at >= end) continue;
    if (command === "if") depth++;
    else leavesBranch ||= depth <= 0;
    if (command === "endif") depth--;
  }
  return { leavesBranch, depth };
}

/** Whether the text at `start` is compiled whenever the text at `end` is. */
export function isCompiledWith(text: string, start: number, end: number): boolean {
  return !nestingOver(text, start, end).leavesBranch;
}
