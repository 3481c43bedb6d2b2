/** Turns what a rule reports into a finding that later edits leave as it is. */
import { perProject, type FileContext } from "../../analysis/api/database";
import { Interrupted } from "../../analysis/api/syntax";
import type { Fix } from "../../fixes/fix";
import type { Finding, Severity } from "../finding";
import type { Report, Rule } from "../rule";
import { purposeOf } from "./purpose";

/** The fixes of one function share their work and their budget, so none is left half planned. */
const planned = perProject(({ dependencies }, planFixes: () => readonly Fix[]) =>
  dependencies.uninterrupted(planFixes),
);

function severityOf(rule: Rule, { severity = rule.severity }: Report, purpose: ReturnType<typeof purposeOf>): Severity {
  if (purpose === "test" && rule.isMildInTests) return "hint";
  return purpose !== "product" && rule.isMildInExamples && severity === "warning" ? "info" : severity;
}

export function toFinding({ project, path, text }: FileContext, rule: Rule, report: Report): Finding {
  const { span, symbol, message, trace, planFixes } = report;
  // It names lines and offsets in these files, so any edit to them outdates it.
  for (const step of [report, ...trace]) project.files.text.get(step.span.path);
  let fixes: readonly Fix[] = [];
  let fixError: string | undefined;
  return {
    rule: rule.id,
    severity: severityOf(rule, report, purposeOf(project, path)),
    impact: report.impact ?? (rule.severity === "error" ? "high" : "low"),
    cause: report.cause,
    span: { ...span },
    symbol,
    message,
    trace: trace.map((step) => ({ ...step, span: { ...step.span } })),
    get fixes(): readonly Fix[] {
      try {
        if (planFixes && project.files.text.get(path) === text) fixes = planned(project, planFixes);
      } catch (error) {
        if (error instanceof Interrupted) throw error;
        [fixes, fixError] = [[], error instanceof Error ? error.message : String(error)];
      }
      return fixes;
    },
    get fixError(): string | undefined {
      return fixError;
    },
  };
}
