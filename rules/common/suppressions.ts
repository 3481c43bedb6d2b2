/** The comments that silence findings: our own, clang-tidy's NOLINT family and flake8's noqa. */
import type { Comment, SourceLanguage } from "../../analysis/api/database";
import type { Finding } from "../finding";

export const LINE_MARKER = "cuda-hygiene-ignore";
export const FILE_MARKER = `${LINE_MARKER}-file`;
export const EVERY_RULE = "*";

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** One rule's name in one comment. */
export interface Suppression {
  /** As spelled, so it may be no rule of ours. Empty where our own comment names none. */
  readonly rule: string;
  readonly name: Stretch;
  /** All the names of its list. */
  readonly list: Stretch;
  readonly comment: Comment;
  /** Whether the name is surely meant for us: by our own comment, or by our prefix in one that other tools share. */
  readonly isOwn: boolean;
  /** The whole lines that it silences. */
  readonly covers: Stretch;
}

const MARKERS = [LINE_MARKER, "NOLINT", "noqa", "NOQA"];
/** Wider than a rule's id, so that a misspelt one is read whole. */
const NAME = String.raw`[A-Za-z-][\w-]*`;
const DIRECTIVES = new RegExp(
  [
    // After the marker for a whole file, a capital starts the reason.
    String.raw`(?<own>${LINE_MARKER}(?:-file)?)(?![\w-])(?:[ \t]+(?!(?<=-file[ \t]+)[A-Z])(?<ownList>${NAME}(?:[ \t]*,[ \t]*${NAME})*))?`,
    String.raw`\b(?<tidy>NOLINT(?:NEXTLINE|BEGIN|END)?)\((?<tidyList>[^()\r\n]*)\)`,
    String.raw`\b(?:noqa|NOQA):[ \t]*(?<noqaList>[\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)`,
  ].join("|"),
  "dg",
);
/** Among another tool's names, ours may say whose they are. */
const PREFIX = /^cuda-hygiene[-/.]/;

/** How far before a call the check macros that wrap it are looked for. */
const MAX_WRAPPER_LENGTH = 200;

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** Before the line's CRLF or LF. */
export function lineEnd(text: string, offset: number): number {
  const feed = text.indexOf("\n", offset);
  return feed < 0 ? text.length : text[feed - 1] === "\r" ? feed - 1 : feed;
}

export function nextLineStart(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

export function readSuppressions(language: SourceLanguage, text: string): Suppression[] {
  if (!MARKERS.some((marker) => text.includes(marker))) return [];
  const suppressions: Suppression[] = [];
  const begun = new Map<string, Suppression>();
  for (const comment of language.comments(text)) {
    for (const { 0: whole, index, groups = {}, indices } of comment.text.matchAll(DIRECTIVES)) {
      const marker = groups.own ?? groups.tidy ?? "noqa";
      const spans = indices?.groups ?? {};
      const [from, to] = spans.ownList ?? spans.tidyList ?? spans.noqaList ?? [index, index + whole.length];
      const list = { start: comment.start + from, end: comment.start + to };
      const isOwn = groups.own !== undefined;
      const common = { list, comment, isOwn, covers: coverage(text, marker, comment) };
      if (isOwn && groups.ownList === undefined) {
        suppressions.push({ ...common, name: list, rule: marker === FILE_MARKER ? EVERY_RULE : "" });
        continue;
      }
      for (const { 0: word, index: at } of comment.text.slice(from, to).matchAll(/[^\s,]+/g)) {
        // A bare NOLINT(*) was written for another tool.
        if (word === EVERY_RULE) continue;
        const name = { start: list.start + at, end: list.start + at + word.length };
        const suppression = { ...common, name, rule: word.replace(PREFIX, ""), isOwn: isOwn || PREFIX.test(word) };
        const opening = begun.get(word);
        if (marker === "NOLINTBEGIN") begun.set(word, suppression);
        else if (marker !== "NOLINTEND") suppressions.push(suppression);
        else if (opening && begun.delete(word)) {
          suppressions.push({ ...opening, covers: { start: opening.covers.start, end: suppression.covers.end } });
        }
      }
    }
  }
  return suppressions;
}

/** Those of the suppressions that silence the finding. */
export function silencers(
  text: string,
  suppressions: readonly Suppression[],
  { rule, span }: Pick<Finding, "rule" | "span">,
): Suppression[] {
  const named = suppressions.filter((each) => each.rule === rule || each.rule === EVERY_RULE);
  if (named.length === 0) return [];
  // A call that is wrapped inside its check macro starts below the line that a comment can stand above.
  const before = text.slice(Math.max(0, span.start - MAX_WRAPPER_LENGTH), span.start);
  const anchors = [span.start, span.start - (/(?:[\w.]+\s*\(\s*)+$/.exec(before)?.[0].length ?? 0)];
  return named.filter(({ covers }) => anchors.some((anchor) => covers.start <= anchor && anchor <= covers.end));
}

export function withoutSuppressed<Item extends Pick<Finding, "rule" | "span">>(
  language: SourceLanguage,
  text: string,
  findings: readonly Item[],
): readonly Item[] {
  const suppressions = findings.length > 0 ? readSuppressions(language, text) : [];
  return findings.filter((finding) => silencers(text, suppressions, finding).length === 0);
}

function coverage(text: string, marker: string, comment: Comment): Stretch {
  if (marker === FILE_MARKER) return { start: 0, end: text.length };
  const next = nextLineStart(text, comment.end);
  const reachesNext = marker === "NOLINTNEXTLINE" || (marker === LINE_MARKER && comment.startsLine);
  return {
    start: marker === "NOLINTNEXTLINE" ? next : lineStart(text, comment.end),
    end: lineEnd(text, reachesNext ? next : comment.end),
  };
}
