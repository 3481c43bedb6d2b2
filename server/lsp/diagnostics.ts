import { pathToFileURL } from "node:url";
import { type Diagnostic, DiagnosticSeverity, DiagnosticTag } from "vscode-languageserver";
import { unusedSuppression } from "../../rules/coverage/unused-suppression/rule";
import type { Severity } from "../../rules/finding";
import type { FileMistake } from "../errors";
import type { Positions } from "../positions";
import { pagePath } from "../rule-pages";
import type { OpenProjects } from "./open-projects";
import type { ShownFinding } from "./shown-report";

export const SOURCE = "cuda-hygiene";
const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function toDiagnostic(finding: ShownFinding, positions: Positions, projects: OpenProjects): Diagnostic {
  return {
    source: SOURCE,
    code: finding.rule,
    codeDescription: { href: pathToFileURL(pagePath(finding.rule)).href },
    severity: SEVERITIES[finding.severity],
    range: positions.range(finding.span),
    message: finding.message,
    ...(finding.rule === unusedSuppression.id && { tags: [DiagnosticTag.Unnecessary] }),
    relatedInformation: finding.trace.map(({ span, message }) => ({
      location: { uri: projects.uriOf(span.path), range: positions.range(span) },
      message,
    })),
  };
}

export function mistakeToDiagnostic({
  reason,
  place: { line, column } = { line: 1, column: 1 },
}: FileMistake): Diagnostic {
  const start = { line: line - 1, character: column - 1 };
  return { source: SOURCE, severity: DiagnosticSeverity.Error, range: { start, end: start }, message: reason };
}
