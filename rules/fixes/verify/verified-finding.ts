import type { Project } from "../../../analysis/project/project";
import type { Finding, Fix } from "../../finding";
import { verifyFixes } from "./verify";

/** The finding with only those of its fixes that pass. They too are verified when they are first read. */
export function withVerifiedFixes(project: Project, text: string, finding: Finding): Finding {
  const { rule, severity, span, symbol, message, trace } = finding;
  let [planned, fixes]: (readonly Fix[])[] = [];
  let verifyError: string | undefined;
  return {
    ...{ rule, severity, span, symbol, message, trace },
    get fixes(): readonly Fix[] {
      try {
        if (finding.fixes !== planned && project.files.text.get(span.path) === text) {
          planned = finding.fixes;
          fixes = verifyFixes(project, finding, planned);
        }
      } catch (error) {
        [fixes, verifyError] = [[], error instanceof Error ? error.message : String(error)];
      }
      return fixes ?? [];
    },
    get fixError(): string | undefined {
      return finding.fixError ?? verifyError;
    },
  };
}
