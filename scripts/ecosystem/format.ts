/** The changes in one folder, for a person to read. */
import { isDeepStrictEqual } from "node:util";
import { structuredPatch } from "diff";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { JsonFinding, JsonReport } from "../../server/cli/json-format";
import { describeError } from "../../server/errors";
import { type Change, compare, fixChanges, type JsonFix, latest } from "./compare";

/** The text of a file that a report names. Throws if there is none. */
export type ReadText = (path: string) => string;

const CONTEXT_LINES = 2;

export function formatFinding(change: Change<JsonFinding>, read: ReadText): string[] {
  const { path, line, column, severity, rule, message } = latest(change);
  return [
    `${change.kind} ${path}:${line}:${column} ${severity} ${rule}: ${message}`,
    ...indent([
      ...(change.kind === "changed" ? formatFields(change.before, change.after) : []),
      ...fixChanges(change).flatMap((fix) => formatFix(fix, read)),
    ]),
  ];
}

/** A finding may be gone only because its file or function is no longer checked. */
export function formatCoverage(before: JsonReport, after: JsonReport): string[] {
  return [
    `files checked: ${transition(before.files, after.files)}, ` +
      `functions analysed: ${transition(before.functions.analysed, after.functions.analysed)}, ` +
      `findings: ${transition(before.findings.length, after.findings.length)}`,
    ...compare(before.skipped, after.skipped, []).map((change) => {
      const { path, reason } = latest(change);
      return `${change.kind === "dropped" ? "no longer" : "now"} skipped: ${path}: ${reason}`;
    }),
  ];
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

function transition(before: string | number, after: string | number): string {
  return before === after ? String(after) : `${before} → ${after}`;
}

function formatFields(before: JsonFinding, after: JsonFinding): string[] {
  // The order decides which fix --fix applies.
  const showsOrder = [before, after].every(({ fixes }) => fixes.length > 0) && [before, after].some(hasChoice);
  const fields = (finding: JsonFinding): string =>
    [
      `severity: ${finding.severity}`,
      `symbol: ${finding.symbol}`,
      `message: ${finding.message}`,
      `end: ${finding.endLine}:${finding.endColumn}`,
      ...finding.trace.map(({ path, line, column, message }) => `trace: ${path}:${line}:${column} ${message}`),
      ...(showsOrder ? [`order of fixes: ${finding.fixes.map(({ title }) => title).join(" | ")}`] : []),
      "",
    ].join("\n");
  return hunks(fields(before), fields(after), 0).flatMap(({ lines }) => lines);
}

function hasChoice({ fixes }: JsonFinding): boolean {
  return fixes.length > 1;
}

/** An added or dropped fix is shown against the file, and a changed one against what the old fix made of the file. */
function formatFix(change: Change<JsonFix>, read: ReadText): string[] {
  const fix = latest(change);
  const old = change.kind === "changed" ? change.before : { ...fix, edits: [] };
  const heading = `${change.kind} fix (${transition(old.safety, fix.safety)}): ${transition(old.title, fix.title)}`;
  if (isDeepStrictEqual(old.edits, fix.edits)) return [heading];
  const paths = new Set([...old.edits, ...fix.edits].map(({ path }) => path));
  const diff = [...paths].flatMap((path) => formatEdits(path, old.edits, fix.edits, read));
  return [heading, ...indent(diff.length > 0 ? diff : ["other edits, with the same result"])];
}

function formatEdits(path: string, before: JsonFix["edits"], after: JsonFix["edits"], read: ReadText): string[] {
  try {
    const document = TextDocument.create(path, "", 0, read(path));
    const apply = (edits: JsonFix["edits"]): string =>
      TextDocument.applyEdits(
        document,
        edits
          .filter((edit) => edit.path === path)
          .map(({ line, column, endLine, endColumn, text }) => ({
            range: {
              start: { line: line - 1, character: column - 1 },
              end: { line: endLine - 1, character: endColumn - 1 },
            },
            newText: text,
          })),
      );
    return hunks(apply(before), apply(after), CONTEXT_LINES).flatMap(({ newStart, lines }) => [
      `@@ ${path}:${newStart}`,
      ...lines.map((line) => line.replace(/\r$/, "")),
    ]);
  } catch (error) {
    return [`the edits of ${path} cannot be applied: ${describeError(error)}`];
  }
}

function hunks(before: string, after: string, context: number): { newStart: number; lines: string[] }[] {
  return structuredPatch("", "", before, after, "", "", { context }).hunks;
}
