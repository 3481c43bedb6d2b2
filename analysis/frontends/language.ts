/** What shared code may know of a source language, apart from any project. */
import type { Cfg } from "../ir/cfg";
import type { PythonCfg } from "./python/notes";

/** The languages, each with the graph that it is lowered to. C counts as C++. */
export interface CfgOf {
  cpp: Cfg;
  python: PythonCfg;
}

export type LanguageId = keyof CfgOf;

/** With this, the compiler tells what a new language has yet to supply. */
export type PerLanguage<Value> = Readonly<Record<LanguageId, Value>>;

export interface Comment {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly startsLine: boolean;
}

export interface SourceLanguage {
  readonly id: LanguageId;
  /** So a check can be a macro, which can return from the function that uses it. */
  readonly hasPreprocessor: boolean;
  /** Objects are destroyed as their scope ends, and an exception may not leave that code. */
  readonly hasDestructors: boolean;
  readonly lineComment: string;
  readonly blockComment?: readonly [open: string, close: string];
  comments(text: string): readonly Comment[];
  /** The length of the lines that count only at the very top of a file. */
  preambleLength(text: string): number;
}

/** A function or class, under the name that baselines know it by. So the names must not change. */
export interface NamedScope {
  readonly name: string;
  readonly start: number;
  readonly end: number;
}
