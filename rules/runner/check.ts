/** The one entry to the engine, for the editor and the command line alike. */
import { perProject, type Project } from "../../analysis/api/database";
import { calleeOf } from "../common/traces";
import { reportSkipped } from "../coverage/skipped-function/rule";
import { applySuppressions } from "../coverage/unused-suppression/rule";
import type { FileReport } from "../finding";
import { RULES } from "../registry";
import { checkParts } from "./check-part";
import { withVerifiedFixes } from "./verified-finding";

/** Gives the same object until something that the report was read from changes. */
export const checkFile: (project: Project, path: string) => FileReport = perProject(checkFileOnce);

/** For a scan, which asks about no file twice, and so should hold no report. */
export function checkFileOnce(project: Project, path: string): FileReport {
  const text = project.files.text.get(path) ?? "";
  const parts = checkParts({ project, path, text });
  const skipped = parts.flatMap((part) => (part.skipped ? { ...part.skipped, span: { ...part.skipped.span } } : []));
  // A loop's test, and a macro's argument, can put one call into the graph twice.
  const findings = firstOfEach(
    [...parts.flatMap((part) => part.findings), ...skipped.map(reportSkipped)].sort(
      (one, other) => one.span.start - other.span.start,
    ),
    ({ span, symbol, rule, cause }) => `${cause ?? span.start} ${symbol} ${rule}`,
  );
  const unknownChecks = firstOfEach(
    parts.flatMap((part) => part.unknownChecks),
    calleeOf,
  );
  return {
    findings: applySuppressions(
      {
        path,
        text,
        language: project.frontEnd(path).language,
        ran: new Map(RULES.map(({ id }) => [id, skipped.length === 0])),
      },
      findings.map((finding) => withVerifiedFixes(project, text, finding)),
    ),
    analysedFunctions: parts.filter((part) => part.isAnalysed && !part.skipped).length,
    skipped,
    unknownChecks: unknownChecks.map((node) => ({ name: calleeOf(node), span: { ...node.span } })),
  };
}

function firstOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}
