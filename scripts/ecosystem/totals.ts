/** The table that ends a comparison. */
import type { JsonFinding } from "../../server/cli/json-format";
import { type Change, fixChanges, latest } from "./compare";

export interface FolderResult {
  readonly folder: string;
  /** Absent if a run failed. */
  readonly changes?: readonly Change<JsonFinding>[];
  /** Why the counts are missing, or may not be whole. */
  readonly remarks: readonly string[];
}

const KINDS = ["added", "dropped", "changed"] as const;
const HEADINGS = ["findings added", "dropped", "changed", "fixes added", "dropped", "changed"];

export function formatTotals(results: readonly FolderResult[]): string[] {
  const all = results.flatMap(({ changes }) => changes ?? []);
  const compared = results.filter(({ changes }) => changes).length;
  const rows = [
    ["", ...HEADINGS],
    ...results.flatMap(({ folder, changes }) => (changes ? countByRule(folder, changes) : [])),
    ...(results.length > 1 ? countByRule(`${compared} of ${results.length} folders`, all) : []),
  ];
  const width = Math.max(...rows.map(([name = ""]) => name.length));
  const table = rows.map(([name = "", ...cells]) =>
    [name.padEnd(width), ...cells.map((cell, index) => cell.padStart(HEADINGS[index]?.length ?? 0))].join("  "),
  );
  return [
    ...(compared > 0 ? table : []),
    ...results.flatMap(({ folder, remarks }) => remarks.map((remark) => `${folder}: ${remark}`)),
  ];
}

function countByRule(name: string, changes: readonly Change<JsonFinding>[]): string[][] {
  const ruleOf = (change: Change<JsonFinding>): string => latest(change).rule;
  const rules = [...new Set(changes.map(ruleOf))].sort();
  return [
    [name, ...count(changes)],
    ...rules.map((rule) => [`  ${rule}`, ...count(changes.filter((change) => ruleOf(change) === rule))]),
  ];
}

function count(findings: readonly Change<JsonFinding>[]): string[] {
  return [findings, findings.flatMap(fixChanges)].flatMap((changes) =>
    KINDS.map((kind) => String(changes.filter((change) => change.kind === kind).length)),
  );
}
