/** Turns what a rule reports into a finding that later edits leave as it is. */
import { perProject, type FileContext } from "../../analysis/api/database";
import type { Fix } from "../../fixes/fix";
import type { Finding } from "../finding";
import type { Report, Rule } from "../rule";

const TEST_FOLDER = /(?:^|\/)(?:(?:\w+[-_])?(?:unit)?tests?|testing|bench(?:es|s|marks?)?|perf)\//i;

const planned = perProject((_, planFixes: () => readonly Fix[]) => planFixes());

export function toFinding({ project, path, text }: FileContext, rule: Rule, report: Report): Finding {
  const { span, symbol, message, trace, planFixes } = report;
  const isTest = path.startsWith(project.root) && TEST_FOLDER.test(path.slice(project.root.length));
  // It names lines and offsets in these files, so any edit to them outdates it.
  for (const step of [report, ...trace]) project.files.text.get(step.span.path);
  let fixes: readonly Fix[] = [];
  let fixError: string | undefined;
  return {
    rule: rule.id,
    severity: isTest && rule.isMildInTests ? "hint" : (report.severity ?? rule.severity),
    span: { ...span },
    symbol,
    message,
    trace: trace.map((step) => ({ ...step, span: { ...step.span } })),
    get fixes(): readonly Fix[] {
      try {
        if (planFixes && project.files.text.get(path) === text) fixes = planned(project, planFixes);
      } catch (error) {
        [fixes, fixError] = [[], error instanceof Error ? error.message : String(error)];
      }
      return fixes;
    },
    get fixError(): string | undefined {
      return fixError;
    },
  };
}
