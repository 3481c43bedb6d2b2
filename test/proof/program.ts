/** A function or class to prove, in a file of its own. */
export interface Case {
  /** Its key in the program's files: letters, digits and underscores, then `.c` or `.cpp`. */
  readonly path: string;
  /**
   * The body of `int drive(int first, int second, int count)`, in the file's language, which calls it and returns its
   * result. `first` and `second` run over 0 and 1, and `count` from 0 to 3, each only if the body names it.
   * The analysis never sees this.
   */
  readonly driver: string;
}

export interface Program {
  /** The cases' files, and the headers that they include. */
  readonly files: Readonly<Record<string, string>>;
  readonly cases: readonly Case[];
  /** Such as the macros of one `#if` configuration. The analysis never sees them. */
  readonly compilerOptions?: readonly string[];
}

export const MAX_COUNT = 3;

/** One call of a case, with one set of inputs and at most one step failing. */
export interface Run {
  /** `first,second,count` */
  readonly inputs: string;
  /** `nothing`, `call-N`, or `undo-HANDLE` for a release or a restore. */
  readonly failing: string;
  /** `returned N`, `threw WHAT`, `exited`, `aborted`, `terminated`, `crashed` or `hung`. */
  outcome: string;
  /** In order, every call but releases and restores. */
  readonly calls: string[];
  /** The lines that acquired something, or changed a state. */
  readonly acquired: number[];
  /** What was not released or restored by the end. A name is the same before and after a fix; a line is not. */
  readonly held: { readonly name: string; readonly line: number }[];
  readonly faults: string[];
}

/** What became of a case: its runs, or the compiler's complaint. */
export type Behaviour = { readonly runs: readonly Run[] } | { readonly buildError: string };

/** What a run leaked. The end of the process frees everything. */
export function leaksOf(run: Run): Run["held"] {
  return /^(?:returned|threw)/.test(run.outcome) ? run.held : [];
}

/** The lines whose acquisition some run leaks, leaving out the runs in which a release or a restore failed. */
export function leakingLines(runs: readonly Run[]): Set<number> {
  return new Set(runs.filter(countsForVerdict).flatMap((run) => leaksOf(run).map(({ line }) => line)));
}

export function countsForVerdict(run: Run): boolean {
  return !run.failing.startsWith("undo-");
}
