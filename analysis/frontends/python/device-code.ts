/** Kernels written in Python can be most of a module, and have no findings, so their bodies are not parsed. */
import { KERNEL_DECORATORS } from "../../models/python/standard";

export const STRING_OR_COMMENT = /("""|''')(?:\\[^]|[^\\])*?\1|(["'])(?:\\[^]|[^\\\r\n])*?\2|#[^\r\n]*/g;

const DECORATOR = String.raw`@(?:\w+\.)*(?:${KERNEL_DECORATORS.join("|")})\b(?!\.)`;
const [ANY_DECORATOR, DECORATOR_HERE] = [new RegExp(DECORATOR), new RegExp(DECORATOR, "y")];
const MARK = new RegExp(String.raw`${STRING_OR_COMMENT.source}|\\\r?\n|[([{}\])"']|^[ \t]*(?=[^\s#])`, "gm");

interface Line {
  /** Of its first token. */
  readonly start: number;
  readonly indent: number;
}

/** The logical lines. None if a bracket or a quote is left open, as then it is unsure where a body ends. */
function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let [depth, continuedAt] = [0, -1];
  for (const { 0: mark, index } of text.matchAll(MARK)) {
    const startsLine = (index === 0 || /[\r\n]/.test(text.charAt(index - 1))) && !mark.startsWith("#");
    const indent = mark.trim() === "" ? mark.length : 0;
    if (startsLine && depth === 0 && index !== continuedAt) lines.push({ start: index + indent, indent });
    if (mark.startsWith("\\")) continuedAt = index + mark.length;
    else if (mark.length !== 1) continue;
    else if ("([{".includes(mark)) depth++;
    else if ("\"'".includes(mark) || (")]}".includes(mark) && --depth < 0)) return [];
  }
  return depth === 0 ? lines : [];
}

/** The text with `pass` for the body of each kernel that `isOfInterest` turns down. All else keeps its offset. */
export function withoutKernels(text: string, isOfInterest: (body: string) => boolean): string {
  const lines = ANY_DECORATOR.test(text) ? linesOf(text) : [];
  const parts: string[] = [];
  let [copied, isKernel] = [0, false];
  for (let at = 0; at < lines.length; at++) {
    const { start, indent } = lines[at] as Line;
    DECORATOR_HERE.lastIndex = start;
    if (text[start] === "@") isKernel ||= DECORATOR_HERE.test(text);
    if (text[start] === "@" || !isKernel) continue;
    isKernel = false;
    if (!text.startsWith("def", start)) continue;
    const first = at + 1;
    while ((lines[at + 1]?.indent ?? 0) > indent) at++;
    const from = lines[first]?.start ?? text.length;
    const body = text.slice(from, lines[at + 1]?.start).trimEnd();
    if (at < first || body.length <= "pass".length || isOfInterest(body)) continue;
    parts.push(text.slice(copied, from), "pass".padEnd(body.length, "#"));
    copied = from + body.length;
  }
  return parts.length > 0 ? parts.join("") + text.slice(copied) : text;
}
