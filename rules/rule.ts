import type { CfgContext, FileContext, PythonContext, RuleContext } from "../analysis/api/database";
import type { FunctionOutline } from "../analysis/api/syntax";
import type { Fix } from "../fixes/fix";
import type { Finding, Severity } from "./finding";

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
  /** For each function that uses CUDA, with what the executor found in it. */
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
  checkCfg?(context: CfgContext): Report[];
  /** For what is declared outside functions. */
  checkFile?(context: FileContext): Report[];
}
