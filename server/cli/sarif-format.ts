import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type * as Sarif from "sarif";
import { groupBy } from "../../analysis/base/collections";
import type { Span } from "../../analysis/base/source";
import { withoutTouching } from "../../fixes/edit/apply-edits";
import type { Fix } from "../../fixes/fix";
import { name, version } from "../../package.json";
import type { Severity } from "../../rules/finding";
import { RULES } from "../../rules/registry";
import type { Rule } from "../../rules/rule";
import { digest } from "../baseline/identity";
import { cached } from "../collections";
import type { ReportedFinding } from "../file-result";
import { encodePath } from "../files/names";
import type { Positions } from "../positions";
import { pagePath } from "../rule-pages";
import { labelled } from "../wording";
import { lineHashes } from "./line-hash";
import { displayPath, locate } from "./locations";
import { skippedNotices } from "./notes-format";
import type { Detail, RunReport } from "./run-report";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const BASE = "%SRCROOT%";
const LEVELS: Record<Severity, Sarif.Result.level> = { error: "error", warning: "warning", info: "note", hint: "note" };

export function formatSarif(report: RunReport, positions: Positions, detail: Detail): string {
  const ownFingerprintOf = fingerprints();
  const lineHashesOf = cached((path: string) => lineHashes(positions.text(path)));
  const fingerprintOf = (finding: ReportedFinding): Record<string, string> => ({
    "cudaHygiene/v1": ownFingerprintOf(finding),
    primaryLocationLineHash: lineHashesOf(finding.span.path)(locate(finding.span, positions).line),
  });
  const notifications = [...report.warnings, ...report.unmatched, ...skippedNotices(report, positions)].map(
    ({ path, reason }): Sarif.Notification => ({
      level: report.uncheckedGpuFiles.has(path) ? "error" : "warning",
      message: plainText(reason),
      locations: [{ physicalLocation: { artifactLocation: artifact(path) } }],
    }),
  );
  const run: Sarif.Run = {
    tool: { driver: { name, version, rules: RULES.map(toDescriptor) } },
    invocations: [
      { executionSuccessful: report.uncheckedGpuFiles.size === 0, toolExecutionNotifications: notifications },
    ],
    originalUriBaseIds: { [BASE]: { uri: pathToFileURL("./").href } },
    columnKind: "utf16CodeUnits",
    results: report.shown(detail).map((finding) => toResult(finding, fingerprintOf(finding), positions)),
  };
  const log: Sarif.Log = { $schema: SCHEMA, version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

function toDescriptor({ id, summary, severity }: Rule): Sarif.ReportingDescriptor {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: `Run \`cuda-hygiene rule ${id}\` for examples.`, markdown: readFileSync(pagePath(id), "utf8") },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

/** Like a baseline's entries, they outlast moved lines and reformatting. Twins are told apart by their order. */
function fingerprints(): (finding: ReportedFinding) => string {
  const counts = new Map<string, number>();
  return ({ identity: { path, rule, scope, symbol, code } }) => {
    const hash = digest([path, rule, scope, symbol, code]).slice(0, 32);
    const count = (counts.get(hash) ?? 0) + 1;
    counts.set(hash, count);
    return `${hash}:${count}`;
  };
}

function toResult(
  finding: ReportedFinding,
  partialFingerprints: Record<string, string>,
  positions: Positions,
): Sarif.Result {
  const place = (span: Span): Sarif.Location => ({
    physicalLocation: { artifactLocation: artifact(span.path), region: region(span, positions) },
  });
  const steps = finding.trace.map(({ span, message }) => ({
    location: { ...place(span), message: plainText(message) },
  }));
  return {
    ruleId: finding.rule,
    ruleIndex: RULES.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: plainText(finding.message),
    locations: [place(finding.span)],
    properties: { impact: finding.impact },
    partialFingerprints,
    ...(steps.length > 0 && { codeFlows: [{ threadFlows: [{ locations: steps }] }] }),
    ...(finding.fixes.length > 0 && { fixes: finding.fixes.map((fix) => toFix(fix, positions)) }),
  };
}

function toFix({ title, safety, edits }: Fix, positions: Positions): Sarif.Fix {
  return {
    description: plainText(labelled(title, safety)),
    artifactChanges: [...groupBy(withoutTouching(edits), ({ path }) => path)].map(([path, ofFile]) => ({
      artifactLocation: artifact(path),
      replacements: ofFile.map((edit) => ({
        deletedRegion: region(edit, positions),
        insertedContent: { text: edit.text },
      })),
    })),
    properties: { safety },
  };
}

function artifact(path: string): Sarif.ArtifactLocation {
  return { uri: encodePath(displayPath(path)), uriBaseId: BASE };
}

function region(span: Span, positions: Positions): Sarif.Region {
  const { line, column, endLine, endColumn } = locate(span, positions);
  return { startLine: line, startColumn: column, endLine, endColumn };
}

/** Messages quote the user's code, in which SARIF would read `{0}` as a placeholder and `[a](b)` as a link. */
function plainText(text: string): Sarif.Message {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}
