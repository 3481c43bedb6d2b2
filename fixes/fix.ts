import type { Span } from "../analysis/api/syntax";

/** Replaces the span with the text; an empty span inserts. */
export interface Edit extends Span {
  readonly text: string;
}

export interface Fix {
  readonly title: string;
  /** Safe: compiles, and behaves as before on every path apart from the fault. */
  readonly safety: "safe" | "unsafe";
  readonly edits: readonly Edit[];
  /** Set if it mends other findings too. */
  readonly joint?: {
    /** Where those are anchored. */
    readonly others: readonly Span[];
    /** The fix that leaves them alone, if there is one. */
    alone(): Fix | undefined;
  };
}
