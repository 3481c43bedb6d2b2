import { pathToFileURL } from "node:url";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import type { Finding, Severity } from "../../rules/finding";
import type { Positions } from "../positions";
import { pagePath } from "../rule-pages";
import type { OpenProjects } from "./open-projects";

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

export function toDiagnostic(finding: Finding, positions: Positions, projects: OpenProjects): Diagnostic {
  return {
    source: "cuda-hygiene",
    code: finding.rule,
    codeDescription: { href: pathToFileURL(pagePath(finding.rule)).href },
    severity: SEVERITIES[finding.severity],
    range: positions.range(finding.span),
    message: finding.message,
    relatedInformation: finding.trace.map(({ span, message }) => ({
      location: { uri: projects.uriOf(span.path), range: positions.range(span) },
      message,
    })),
  };
}
