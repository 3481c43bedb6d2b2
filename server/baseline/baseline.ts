import { existsSync } from "node:fs";
import type { NamedScope } from "../../analysis/frontends/language";
import { groupBy } from "../../analysis/base/collections";
import { readRequiredText } from "../files/disk";
import { parseBaseline } from "./format";
import type { Identity } from "./identity";

/**
 * What must agree for an entry to accept a finding, best first. All exact matches are made before any loose one, so
 * that a new finding cannot take an old one's entry.
 */
const LIKENESSES: readonly (readonly (keyof Identity)[])[] = [
  ["scope", "symbol", "code"],
  // The call's arguments were edited.
  ["scope", "symbol"],
  // A later release names the resource differently.
  ["scope", "code"],
  // The function was renamed.
  ["symbol", "code"],
];

/** An acquisition has one of these findings at a time. Which one can change with an edit, or with a later release. */
const LEAK_RULES = new Set(["leak", "leak-on-error", "constructor-leak", "member-leak"]);

/** Throws a `FileMistake`. */
export function readBaseline(path: string, options: { isRequired?: boolean; mergesConflicts?: boolean }): Identity[] {
  return options.isRequired || existsSync(path) ? parseBaseline(path, readRequiredText(path), options) : [];
}

/** The findings that a project has accepted for now. */
export class Baseline {
  private readonly byPath: ReadonlyMap<string, readonly Identity[]>;

  constructor(readonly entries: readonly Identity[]) {
    this.byPath = groupBy(entries, ({ path }) => path);
  }

  /** Pairs the findings of one file with entries, each entry once. */
  match(
    path: string,
    found: readonly Identity[],
    scopes: readonly NamedScope[],
  ): { accepted: Set<Identity>; unmatched: Identity[] } {
    const accepted = new Set<Identity>();
    const free = new Set(this.byPath.get(path));
    const scopeNames = new Set(scopes.map(({ name }) => name));
    const passes = [false, true].flatMap((isAnyLeak) => LIKENESSES.map((fields) => ({ fields, isAnyLeak })));
    for (const { fields, isAnyLeak } of free.size > 0 ? passes : []) {
      const keyOf = (identity: Identity): string =>
        JSON.stringify([
          isAnyLeak && LEAK_RULES.has(identity.rule) ? "" : identity.rule,
          ...fields.map((f) => identity[f]),
        ]);
      // While the old function is there, the same fault in another one is a copy, and new.
      const eligible = [...free].filter(({ scope }) => fields.includes("scope") || !scopeNames.has(scope));
      const candidates = groupBy(eligible, keyOf);
      for (const identity of found) {
        const entry = accepted.has(identity) ? undefined : candidates.get(keyOf(identity))?.pop();
        if (entry && free.delete(entry)) accepted.add(identity);
      }
    }
    return { accepted, unmatched: [...free] };
  }
}
