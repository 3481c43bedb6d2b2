import type { Graph } from "../analysis/flow/graph";
import type { Project } from "../analysis/project/project";
import type { PythonGraph } from "../analysis/python/notes";
import type { FunctionOutline } from "../analysis/syntax/outline-types";
import type { FunctionFacts } from "../analysis/walk/function-facts";
import type { Finding, Fix, Severity } from "./finding";

/** One function, as a rule sees it. */
export interface RuleContext {
  readonly project: Project;
  readonly facts: FunctionFacts;
  /**
   * The text of the function's file. A function with no finding is not checked again after an edit elsewhere in it, so
   * only the function's own part may decide whether it has one; ask `project.files` about the rest.
   */
  readonly text: string;
}

export interface PythonContext extends RuleContext {
  readonly graph: PythonGraph;
}

export interface FileContext {
  readonly project: Project;
  readonly path: string;
  readonly text: string;
}

/** One function or lambda, for a rule that needs no account of its resources. Its `text` is as in `RuleContext`. */
export interface GraphContext extends FileContext {
  readonly graph: Graph;
}

/** A finding before its rule's id and default severity are added. */
export interface Report extends Pick<Finding, "span" | "symbol" | "message" | "trace"> {
  readonly severity?: Severity;
  /** Called only if someone asks for the fixes. */
  readonly planFixes?: () => readonly Fix[];
}

export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;
  /** Its findings are only hints under the project's test and benchmark folders. */
  readonly isMildInTests?: boolean;
  /** Only the first finding for each symbol in a file is reported. */
  readonly isOncePerSymbol?: boolean;
  /** It also reads the definitions of macros, each as a function. */
  readonly readsMacros?: boolean;
  /** For each function that uses CUDA, with what the walk found in it. */
  check?(context: RuleContext): Report[];
  /** `check` is for Python's functions too. */
  readonly readsPython?: boolean;
  /** For each Python function that uses CUDA, where the rule needs another way than `check`. */
  checkPython?(context: PythonContext): Report[];
  /**
   * Which host functions `checkGraph` is for, told without parsing them. By default, those that use CUDA. It is asked
   * only in files that `touchesCuda`.
   */
  selects?(context: FileContext, outline: FunctionOutline): boolean;
  checkGraph?(context: GraphContext): Report[];
  /** For what is declared outside functions. */
  checkFile?(context: FileContext): Report[];
}
