/** An unresolved macro that is named like `SCOPE_EXIT` or `DEFER` runs its code later, as a guard's lambda does. */
import { isDeferralName } from "../../../models/naming";
import { closing } from "../../../syntax/brackets";
import type { Word } from "../../../syntax/declarators";
import type { Bridge } from "./grammar-gaps";

const GUARD = ["__ScopeGuard", "__guard", "="];
const CAPTURES = ["[", "&", "]"];

export interface Deferral extends Bridge {
  /** The words to put in after the token at `end`. */
  readonly closers: readonly string[];
  readonly end: number;
}

/** For the first token of a statement. */
export function deferralAt(tokens: readonly Word[], at: number): Deferral | undefined {
  const name = tokens[at]?.text ?? "";
  if (!isDeferralName(name)) return undefined;
  const last = tokens[at + 1]?.text === "(" ? closing(tokens, at + 1) : at;
  if (last < 0) return undefined;
  if (tokens[last + 1]?.text === "{")
    return { words: [...GUARD, ...CAPTURES], last, closers: [";"], end: closing(tokens, last + 1) };
  if (last <= at + 2) return undefined;
  if (tokens[at + 2]?.text === "[") return { words: GUARD, last: at, closers: [], end: last };
  return { words: [...GUARD, ...CAPTURES, "{"], last: at, closers: [";", "}"], end: last };
}
