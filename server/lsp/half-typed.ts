/** Whether an edit has left code that its author cannot have meant. Correct code misleads each test too, so each compares. */
import type { Located } from "./open-projects";
import { changeBetween, type Stretch } from "./text-change";

export interface Edited {
  readonly before: string;
  readonly text: string;
  readonly cursor: number;
  /** What has been typed since the cursor last jumped. */
  readonly typed: Stretch;
  /** The function or class that holds the cursor. */
  readonly scope: Stretch | undefined;
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\[^]|[^"\\\n])*"|'(?:\\.[^'\n]*|[^'\\\n])'/g;

export function isHalfTyped({ workspace, path }: Located, edited: Edited): boolean {
  const isCpp = workspace.languageOf(path).id === "cpp";
  if (isCpp && (isLineOpen(edited) || leftOpen(edited.text) > leftOpen(edited.before))) return true;
  const { before, text } = (isCpp && bodiesOf(edited)) || edited;
  const errors = workspace.syntaxErrorCount(path, text);
  return errors > 0 && errors > workspace.syntaxErrorCount(path, before);
}

/** A new statement such as `CUDA_CH` or `if (n > 9)` parses, together with the one below it. */
function isLineOpen({ text, cursor, typed }: Edited): boolean {
  const start = text.lastIndexOf("\n", cursor - 1) + 1;
  const line = (/.*/.exec(text.slice(start))?.[0] ?? "").trimEnd();
  const code = (part: string): string => part.replace(COMMENT_OR_LITERAL, " ").trim();
  const isNew = /^$|[;{}]$/.test(code(text.slice(start, typed.start))) && start + line.length <= typed.end;
  return isNew && /^\w(?:.*[^;{}:])?$/.test(code(line));
}

/** Counts brackets and comments without their other end, from which a parser recovers in ways that vary too much. */
function leftOpen(text: string): number {
  let comments = 0;
  const code = text.replace(COMMENT_OR_LITERAL, (found) => {
    if (found.startsWith("/*") && (found.includes("/*", 2) || !found.slice(2).endsWith("*/"))) comments++;
    return "";
  });
  const count = (bracket: string): number => code.split(bracket).length;
  return comments + Math.abs(count("{") - count("}")) + Math.abs(count("(") - count(")"));
}

/** The edited body before and now. With no macro expanded, the rest of a file has errors that would hide a new one. */
function bodiesOf({ before, text, scope }: Edited): Pick<Edited, "before" | "text"> | undefined {
  if (!scope) return undefined;
  const [open, change] = [text.indexOf("{", scope.start), changeBetween(before, text)];
  if (open < 0 || change.start <= open || change.start + change.inserted.length >= scope.end) return undefined;
  const asFunction = (whole: string): string => `void f() ${whole.slice(open, scope.end + whole.length - text.length)}`;
  return { before: asFunction(before), text: asFunction(text) };
}
