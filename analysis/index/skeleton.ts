/** Tells an edit within one function's body, which concerns only those who read that function, from any other. */
import { functionAliasesIn } from "../syntax/function-aliases";
import type { Outline } from "../syntax/cpp-function";

/** The text without the bodies that add nothing to the file's directives and declarations. */
export function skeletonOf(text: string, { functions, classes, isWellBracketed }: Outline): string {
  if (!isWellBracketed) return text;
  const pieces: string[] = [];
  let end = 0;
  for (const { body } of functions) {
    const holdsClass = classes.some((other) => body.start < other.body.start && other.body.start < body.end);
    const inside = text.slice(body.start, body.end);
    if (body.start < end || holdsClass || inside.includes("#") || functionAliasesIn(inside).length > 0) continue;
    pieces.push(text.slice(end, body.start));
    end = body.end;
  }
  return [...pieces, text.slice(end)].join("{}");
}
