import type { Span } from "../base/source";
import type { Home, ResourceFacts } from "../checkers/resources/losses";
import type { Hints } from "../engine/context";
import type { NamedScope, SourceLanguage } from "../frontends/language";
import type { Cfg, Node } from "../ir/cfg";
import type { ClassOutline, FunctionOutline } from "../syntax/outline-types";

export interface SkippedFunction {
  readonly name: string;
  readonly span: Span;
  readonly reason: string;
}

export type Member = Extract<Home, { kind: "field" }>;

/** Where a method empties a member with no release. */
export interface Drop {
  readonly method: FunctionOutline;
  readonly span: Span;
}

export interface UnreleasedMember {
  readonly owner: ClassOutline;
  readonly field: string;
  /** The function that should release it: a destructor, a destroy function or a method that closes. */
  readonly teardown: FunctionOutline | undefined;
  /** Some function does release it, but an object can end without that. */
  readonly hasOtherRelease?: boolean;
  readonly droppedAt?: Drop;
}

/** One language's side of a project: all that the database, the rules, verification and the server ask of it. */
export interface FrontEnd {
  readonly language: SourceLanguage;
  /** How much it holds in memory. */
  readonly parsedTokens: number;

  /** The file's host functions, less any that surely have no finding. Throws `Unreadable`. */
  functions(path: string): readonly FunctionOutline[];
  /** The functions of which an edit to the body concerns no other code, except through their summaries. */
  separateFunctions(path: string): readonly FunctionOutline[];
  /** Code that acquires something, but stands in no function that could be told. */
  unrecognisedFunctions(path: string): readonly SkippedFunction[];
  scopes(path: string): readonly NamedScope[];
  /** Those of them that a check has seen, as broken code can hide what follows it. */
  parsedScopes(path: string): readonly NamedScope[];
  /** How often the parser stumbles over a text for that file. A fix must not raise it. */
  countSyntaxErrors(path: string, text: string): number;
  /** For a scan, after a file: frees what was made of it, if no other file needs it. */
  finishWith(path: string): void;
  fileChanged?(path: string): void;

  /** Whether it uses CUDA, told without lowering it. */
  matters(outline: FunctionOutline): boolean;
  hints(outline: FunctionOutline): Hints;
  /** The whole text of the function's file, for a reader that looks only at the function. */
  textAround(outline: FunctionOutline): string;
  /** Throws `Unreadable`. */
  lower(outline: FunctionOutline): Cfg;
  /** The code shows that the call acquires nothing, as a test does that passes only then. */
  isExpectedToAcquireNothing(cfg: Cfg, call: Node): boolean;

  classesNamed(path: string, name: string): readonly ClassOutline[];
  /** Whether the class's teardown releases the field. */
  cleansUp(owner: ClassOutline, field: string): boolean;
  /** Undefined if anything may release the member that gets the resource. `member` is that, where the executor can tell. */
  unreleasedMember(cfg: Cfg, resource: ResourceFacts, member: Member | undefined): UnreleasedMember | undefined;
}
