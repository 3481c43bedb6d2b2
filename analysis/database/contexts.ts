/** What a rule or a fix is given to work on. */
import type { FunctionFacts } from "../checkers/function-facts";
import type { PythonCfg } from "../frontends/python/notes";
import type { Cfg } from "../ir/cfg";
import type { Project } from "./project";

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
  readonly cfg: PythonCfg;
}

export interface FileContext {
  readonly project: Project;
  readonly path: string;
  readonly text: string;
}

/** One function or lambda, for a rule that needs no account of its resources. Its `text` is as in `RuleContext`. */
export interface CfgContext<Graph extends Cfg = Cfg> extends FileContext {
  readonly cfg: Graph;
}

export type FunctionContext<Graph extends Cfg = Cfg> = RuleContext & CfgContext<Graph>;
