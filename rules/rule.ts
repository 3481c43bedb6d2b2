import type { Project } from "../analysis/project/project";
import type { FunctionFacts } from "../analysis/walk/function-facts";
import type { Finding, Severity } from "./finding";

/** One function, as a rule sees it. */
export interface RuleContext {
  readonly project: Project;
  readonly facts: FunctionFacts;
  /** The text of the function's file. */
  readonly text: string;
}

/** A finding before its rule's id and default severity are added. */
export type Report = Omit<Finding, "rule" | "severity"> & { readonly severity?: Severity };

export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;
  /** Its findings are only hints under the project's test and benchmark folders. */
  readonly isMildInTests?: boolean;
  /** It also reads the definitions of macros, each as a function. */
  readonly readsMacros?: boolean;
  check(context: RuleContext): Report[];
}
