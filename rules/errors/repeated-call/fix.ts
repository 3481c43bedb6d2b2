import type { FileContext, WrappedCall } from "../../../analysis/api/database";
import { libraryFunction } from "../../../analysis/api/models";
import { isBalanced, type Macro } from "../../../analysis/api/syntax";
import { layoutOf } from "../../../fixes/cpp/body";
import { applyEdits } from "../../../fixes/edit/apply-edits";
import { insertion, namesFor } from "../../../fixes/edit/editing";
import type { Edit, Fix } from "../../../fixes/fix";

/** Ends the lines of a definition with backslashes, in one column if the author's were. */
function continued(lines: readonly string[], column: number | undefined, lineEnd: string): string {
  const width = column === undefined ? 0 : Math.max(column, ...lines.map(({ length }) => length + 1));
  return lines.map((line, at) => (at < lines.length - 1 ? `${`${line} `.padEnd(width)}\\` : line)).join(lineEnd);
}

function applied(text: string, start: number, end: number, edits: readonly Edit[]): string {
  return applyEdits(text.slice(0, end), edits).slice(start);
}

export function keepStatus(
  context: FileContext,
  { body, span, name: macro }: Macro,
  parameter: string,
  use: WrappedCall,
  isSurelyIdle: boolean,
): Fix[] {
  const { project, path, text } = context;
  const words = body.map((token) => token.text);
  const opening = words[0] === "do" ? 2 : Number(words[0] === "{");
  const [first, last] = [body[opening], body.at(-1)];
  // The first thing that the macro does must be to make the call.
  const isTestedFirst =
    first?.text === "if" && !words.slice(opening, words.indexOf(parameter)).some((word) => /^[)&|?;]/.test(word));
  if (!first || !last || !isTestedFirst || !isBalanced(body) || words.includes("##")) return [];
  // A new block would capture these, and cut off a message that is streamed into the macro.
  if (opening === 0 && words.some((word) => /^(?:break|continue|else)$/.test(word))) return [];
  if (opening === 0 && last.text !== "}" && last.text !== ";" && (last.text !== ")" || words.includes("<<"))) return [];
  if (text.slice(span.start, span.end).includes("//")) return [];
  // A use that writes to the argument needs the caller's variable, not a copy.
  if (words.some((word, at) => word === parameter && (words[at - 1] === "&" || words[at + 1] === "="))) return [];

  const layout = layoutOf(project, path);
  // The name must differ from any that the macro's callers pass to it.
  const status = namesFor(context).take(`${macro.toLowerCase()}_status`);
  const edits = body.flatMap(({ text: word, start, end }, at): Edit[] => {
    if (word !== parameter || words[at - 1] === "#") return [];
    const isBracketed = words[at - 1] === "(" && words[at + 1] === ")" && !/^\w|^[>)]$/.test(words[at - 2] ?? "");
    const [from, to] = isBracketed ? [body[at - 1]?.start ?? start, body[at + 1]?.end ?? end] : [start, end];
    return [{ path, start: from, end: to, text: status }];
  });
  const isSpread = /[\r\n]/.test(text.slice(span.start, first.start));
  const indent = isSpread ? layout.indentAt(first.start) : "";
  const gap = isSpread ? `\\\n${indent}` : " ";
  // Through a portability layer, the type differs from build to build.
  const typeInC = libraryFunction(use.callee) ? use.api.library.status?.type : "int";
  const declaration = `const ${layout.isC ? typeInC : "auto"} ${status} = (${parameter});`;
  let inner = `${declaration}${gap}${applied(text, first.start, last.end, edits)}`;
  if (opening === 0) {
    const [open, close] = /^[;}]$/.test(last.text) ? ["{", "}"] : ["do {", "} while (0)"];
    const statements = `${gap}${inner}${open === "{" ? "" : ";"}`;
    inner = `${open}${statements.replace(/\\(?:\r\n?|\n)/g, `\\\n${layout.indentUnit}`)}${gap}${close}`;
  }
  const start = layout.lineStart(span.start);
  const columns = new Set(
    text
      .slice(start, span.end)
      .split(/\r\n?|\n/)
      .slice(0, -1)
      .map(({ length }) => length - 1),
  );
  const whole = applied(text, start, last.end, [{ ...insertion(path, first.start, inner), end: last.end }]);
  const lines = whole.split(/[ \t]*\\(?:\r\n?|\n)/);
  const replacement = continued(lines, columns.size === 1 ? [...columns][0] : undefined, layout.lineEnd);
  // Without `auto`, a use with another type of status, in another project, could stop compiling.
  const safety = layout.isC || !isSurelyIdle ? "unsafe" : "safe";
  return [{ title: "Keep the status in a local", safety, edits: [{ path, start, end: last.end, text: replacement }] }];
}
