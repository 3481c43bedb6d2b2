/** Names as lists of words, so that `send` does not hold `end`, nor `block` `lock`. */
import { remembering } from "../base/remember";

/** In lower case, whether underscores or capitals part them. Digits stay with the word before them. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+/g) ?? []).map((word) => word.toLowerCase());
}

export function looksLikeMacro(name: string): boolean {
  return /^[A-Z_][A-Z\d_]{2,}$/.test(name);
}

/**
 * Makes a test of whether a name has one of the listed words. C runs words together (`xfree`, `CUDACHECK`), so an entry
 * may say where it can be part of a longer one: `*` stands for any letters, and `?` for at most one. `-` joins two words
 * that may be written as one. `^` ties an entry to the start of the name, and `$` to its end.
 */
export function hasWord(list: string): (name: string) => boolean {
  const WILDCARDS: Readonly<Record<string, string>> = { "*": "[a-z]*", "?": "[a-z]?", "-": " ?" };
  const entries = list
    .trim()
    .split(/\s+/)
    .map((entry) => entry.replace(/[*?-]/g, (mark) => WILDCARDS[mark] ?? mark));
  const pattern = new RegExp(`(?<![a-z])(?:${entries.join("|")})(?![a-z])`);
  return remembering((name) => pattern.test(wordsOf(name).join(" ")));
}
