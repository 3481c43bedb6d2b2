/** The comments that a quick fix writes to silence a finding. */
import type { SourceLanguage } from "../../analysis/frontends/language";
import { lex } from "../../analysis/syntax/lexer";
import { applyEdits } from "../../fixes/edit/apply-edits";
import type { Edit } from "../../fixes/fix";
import {
  FILE_MARKER,
  LINE_MARKER,
  lineEnd,
  lineStart,
  readSuppressions,
  silencers,
} from "../../rules/common/suppressions";
import type { Finding } from "../../rules/finding";

export type Reach = "line" | "file";

/** Undefined where no comment can stand without changing the code. */
export function suppressionEdit(
  text: string,
  finding: Pick<Finding, "rule" | "span">,
  reach: Reach,
  language: SourceLanguage,
): Edit | undefined {
  const { rule, span } = finding;
  const insert = (offset: number, inserted: string): Edit => ({
    path: span.path,
    start: offset,
    end: offset,
    text: inserted,
  });
  const { lineComment: opener, blockComment } = language;
  const newline = text.slice(0, text.indexOf("\n", span.start) + 1 || undefined).match(/\r?\n(?=[^\n]*$)/)?.[0] ?? "\n";
  if (reach === "file") return insert(language.preambleLength(text), `${opener} ${FILE_MARKER} ${rule}${newline}`);

  const [start, end] = [lineStart(text, span.start), lineEnd(text, span.start)];
  const above = text.slice(lineStart(text, Math.max(0, start - 1)), start).trimEnd();
  const indent = /^[ \t]*/.exec(text.slice(start, end))?.[0] ?? "";
  const comment = `${LINE_MARKER} ${rule}`;
  const own = readSuppressions(language, text).findLast(
    ({ isOwn, rule: named, covers }) =>
      isOwn && named !== "" && covers.end === end && covers.start >= start - above.length - 2,
  );
  const candidates = [
    own && !own.comment.text.includes(FILE_MARKER) && insert(own.list.end, `, ${rule}`),
    // A new line would cut a continued one, or part another tool's comment from the line that it is about.
    !/\\$|NEXTLINE|next-line/.test(above) && insert(start, `${indent}${opener} ${comment}${newline}`),
    blockComment
      ? insert(span.start, `${blockComment[0]} ${comment} ${blockComment[1]} `)
      : text[end - 1] !== "\\" && insert(end, `  ${opener} ${comment}`),
  ];
  return candidates
    .filter((edit) => edit !== undefined && edit !== false)
    .find((edit) => works(text, edit, finding, language));
}

function works(
  text: string,
  edit: Edit,
  { rule, span }: Pick<Finding, "rule" | "span">,
  language: SourceLanguage,
): boolean {
  const after = applyEdits(text, [edit]);
  const start = span.start + (edit.start <= span.start ? edit.text.length : 0);
  const code = (source: string): string =>
    lex(source, { insideDirective: true })
      .map((token) => token.text)
      .join(" ");
  // In a string, the comment would be none, and so silence nothing.
  const silences = silencers(after, readSuppressions(language, after), { rule, span: { ...span, start } }).length > 0;
  return silences && (!language.hasPreprocessor || code(after) === code(text));
}
