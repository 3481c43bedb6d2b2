import { distance } from "fastest-levenshtein";
import type { SourceLanguage } from "../../../analysis/api/database";
import type { Edit, Fix } from "../../../fixes/fix";
import { nearestName } from "../../common/nearest-name";
import {
  EVERY_RULE,
  lineEnd,
  lineStart,
  nextLineStart,
  readSuppressions,
  silencers,
  type Stretch,
  type Suppression,
} from "../../common/suppressions";
import type { Finding } from "../../finding";
import type { Rule } from "../../rule";

/** In letters. Two that are swapped count as two. */
const MAX_SLIP = 2;

export const unusedSuppression: Rule = {
  id: "unused-suppression",
  severity: "hint",
  summary: "A suppression comment silences nothing.",
  // It judges what the other rules found, so the runner calls `applySuppressions` after them.
  check: () => undefined,
};

export interface SuppressedFile {
  readonly path: string;
  readonly text: string;
  readonly language: SourceLanguage;
  /** Every rule, and whether all of its findings in this file are known. */
  readonly ran: ReadonlyMap<string, boolean>;
}

/** The findings that no comment silences, with one more for each comment that silences none, in source order. */
export function applySuppressions(file: SuppressedFile, findings: readonly Finding[]): readonly Finding[] {
  const suppressions = readSuppressions(file.language, file.text);
  const unused = new Set(suppressions);
  const isHeard = (finding: Finding): boolean => {
    const used = silencers(file.text, suppressions, finding);
    for (const suppression of used) unused.delete(suppression);
    return used.length === 0;
  };
  const heard = findings.filter(isHeard);
  const hints = [...unused]
    .flatMap((suppression) => reportUnused(file, suppression))
    // A comment for every rule would otherwise silence the hint about itself.
    .filter((hint) => !silencers(file.text, suppressions, hint).some(({ rule }) => rule === hint.rule));
  return [...heard, ...hints].sort((one, other) => one.span.start - other.span.start);
}

/** The finding for a suppression that silenced nothing, unless it is another tool's, or its rule did not run. */
function reportUnused(file: SuppressedFile, suppression: Suppression): Finding[] {
  const { rule, name } = suppression;
  const isUnknown = rule !== EVERY_RULE && rule !== unusedSuppression.id && !file.ran.has(rule);
  const meant = isUnknown ? ruleMeant(file, suppression) : undefined;
  const message = meant ? `There is no rule \`${rule}\`; the nearest is \`${meant}\`` : messageFor(file, suppression);
  if (message === undefined) return [];
  const edits = removal(file, suppression);
  // Unsafe, as the comment's reason goes with it, and half-typed code can hide the finding for a moment.
  const fixes: Fix[] = edits.length > 0 ? [{ title: "Remove the suppression", safety: "unsafe", edits }] : [];
  if (meant) {
    const edit = { path: file.path, start: name.end - rule.length, end: name.end, text: meant };
    fixes.unshift({ title: `Change it to \`${meant}\``, safety: "unsafe", edits: [edit] });
  }
  return [
    {
      rule: unusedSuppression.id,
      // Its author believes that it works, and would not see a hint.
      severity: isUnknown ? "info" : unusedSuppression.severity,
      impact: "low",
      span: { path: file.path, ...suppression.name },
      symbol: suppression.rule,
      message,
      trace: [],
      fixes,
    },
  ];
}

function ruleMeant({ ran }: SuppressedFile, { rule, isOwn }: Suppression): string | undefined {
  const nearest = nearestName(rule, ran.keys());
  // Among other tools' names, only a slip in a long id is surely one of ours.
  return isOwn || (nearest?.includes("-") && distance(rule, nearest) <= MAX_SLIP) ? nearest : undefined;
}

function messageFor({ ran }: SuppressedFile, { rule, isOwn }: Suppression): string | undefined {
  if (rule === EVERY_RULE) return [...ran.values()].every(Boolean) ? "There is no finding to silence here" : undefined;
  if (rule === unusedSuppression.id) return undefined;
  if (ran.has(rule)) return ran.get(rule) ? `There is no \`${rule}\` finding to silence here` : undefined;
  if (!isOwn) return undefined;
  return rule === "" ? "This comment names no rule, so it silences nothing" : `There is no rule \`${rule}\``;
}

function removal({ path, text }: SuppressedFile, { name, list, comment }: Suppression): Edit[] {
  const remove = ({ start, end }: Stretch): Edit[] => [{ path, start, end, text: "" }];
  const between = (start: number, end: number): string => text.slice(start, end);
  if (name.end < list.end && between(name.end, list.end).includes(",")) {
    return remove({ start: name.start, end: list.end - between(name.end, list.end).replace(/^[\s,]+/, "").length });
  }
  if (between(list.start, name.start).includes(",")) {
    return remove({ start: list.start + between(list.start, name.start).replace(/[\s,]+$/, "").length, end: name.end });
  }
  const isWholeComment =
    /^(?:\/\/|\/\*|#)\s*(?:cuda-hygiene-ignore(?:-file)?|NOLINT(?:NEXTLINE)?\(|noqa:)?\s*$/.test(
      between(comment.start, list.start),
    ) && !/cuda-hygiene-ignore|NOLINT|#/.test(between(list.end, comment.end));
  if (!isWholeComment) return [];
  const [start, end] = [lineStart(text, comment.start), lineEnd(text, comment.end)];
  const before = between(start, comment.start).trimEnd();
  if (between(comment.end, end).trim() !== "") return remove(comment);
  // The last line of a macro must stay, or the macro would go on into the next one.
  const endsMacro = /\\\r?\n$/.test(between(Math.max(0, start - 3), start));
  return remove({ start: start + before.length, end: before === "" && !endsMacro ? nextLineStart(text, end) : end });
}
