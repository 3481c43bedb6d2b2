import { lex } from "../../../analysis/syntax/lexer";

/** How the `#if` nesting changes over a stretch of text: whether it leaves the branch it starts in, and where it ends. */
export function nestingOver(text: string, start: number, end: number): { leavesBranch: boolean; depth: number } {
  let [leavesBranch, depth] = [false, 0];
  for (const directive of lex(text, { start, end, only: "directive" })) {
    const command = /^#\s*(\w*)/.exec(directive.text)?.[1] ?? "";
    if (command.startsWith("if")) depth++;
    else if (/^(?:el|endif)/.test(command)) leavesBranch ||= depth <= 0;
    if (command === "endif") depth--;
  }
  return { leavesBranch, depth };
}

/** Whether the text at `start` is compiled whenever the text at `end` is. */
export function isCompiledWith(text: string, start: number, end: number): boolean {
  return !nestingOver(text, start, end).leavesBranch;
}
