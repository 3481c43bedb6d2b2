import type { CfgContext, CfgOf, FileContext, FunctionContext, LanguageId } from "../analysis/api/database";
import type { Cfg } from "../analysis/api/ir";
import type { FunctionOutline, Macro } from "../analysis/api/syntax";
import type { Fix } from "../fixes/fix";
import type { Finding, Impact, Severity } from "./finding";

/** A finding before its rule's id and default severity are added. */
export interface Report extends Pick<Finding, "span" | "symbol" | "message" | "trace"> {
  readonly severity?: Severity;
  /** By default an error's is high, and any other's low. */
  readonly impact?: Impact;
  /** Of the rule's reports in a file that have the same, only the first is kept. */
  readonly cause?: string;
  /** Called only if someone asks for the fixes. */
  readonly planFixes?: () => readonly Fix[];
}

export type Check<Context> = (context: Context) => readonly Report[];

/** Chooses a host function without parsing it. */
export type Selector = (file: FileContext, outline: FunctionOutline) => boolean;

/**
 * A part of a file: one function, or what lies outside functions. Each method runs a check on the things of its kind
 * that the part has. A check that throws costs only its own reports, and the part is reported as not fully checked.
 */
export interface Code<Graph extends Cfg = Cfg> {
  /** This code if it is in that language, and otherwise none. */
  in<Id extends LanguageId>(language: Id): Code<CfgOf[Id]>;
  /** Functions that use CUDA, and their lambdas, with what the executor found in them. */
  functions(check: Check<FunctionContext<Graph>>): void;
  /** The graphs of the chosen functions and their lambdas; by default, of those that use CUDA. */
  cfgs(check: Check<CfgContext<Graph>>, selects?: Selector): void;
  /** The chosen definitions of macros, each executed as a function. */
  macros(check: Check<FunctionContext<Graph>>, selects: (macro: Macro) => boolean): void;
  /** The file, for its classes, globals and macros. */
  declarations(check: Check<FileContext>): void;
}

export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;
  /** Its findings are only hints under the project's test and benchmark folders. */
  readonly isMildInTests?: boolean;
  /** Its findings are at most `info` in tests, examples, benchmarks and tools that run once. */
  readonly isMildInExamples?: boolean;
  /** Called for each part of a file, and after an edit again for those that it concerns. */
  check(code: Code): void;
}
