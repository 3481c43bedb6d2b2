/**
 * What a result was computed from, down to its lookups. A lookup is a file's path, a key or name in an index, a
 * lasting question or a stored summary. An origin holds no result, so that those can be freed while it stays.
 */
export interface Origin {
  readonly inputs: readonly Origin[];
  readonly lookup: string | undefined;
  /** The search that met it last. */
  lastSearch: number;
  /** The computation that read it last, which need not record it again. */
  lastReading: number;
}

export function newOrigin(inputs: readonly Origin[], lookup?: string): Origin {
  return { inputs, lookup, lastSearch: 0, lastReading: 0 };
}

/** No path or name has it. */
export const SEPARATOR = "\0";

/** The lookup of a result whose true ones are not known. Every change counts as one to it. */
export const ANY_CHANGE = "*";

/** Starts a lasting question that one file's text decides. Its key is the path, with any name after a separator. */
export const OF_ONE_FILE = "file's ";

export function lookupOfQuestion(question: string, key: string): string {
  return `${SEPARATOR}${question}${SEPARATOR}${key}`;
}

/** Undefined for a lookup of another kind. */
export function questionOf(lookup: string): { question: string; key: string } | undefined {
  if (!lookup.startsWith(SEPARATOR)) return undefined;
  const border = lookup.indexOf(SEPARATOR, 1);
  return { question: lookup.slice(1, border), key: lookup.slice(border + 1) };
}

let searches = 0;

export function addLookups(origins: readonly Origin[], found: Set<string>): void {
  const search = ++searches;
  const pending = [origins];
  for (let inputs = pending.pop(); inputs; inputs = pending.pop()) {
    for (const input of inputs) {
      if (input.lastSearch === search) continue;
      input.lastSearch = search;
      const { lookup } = input;
      if (lookup !== undefined) found.add(lookup);
      // A question stands for all that was read to answer it.
      if (input.inputs.length > 0 && !lookup?.startsWith(SEPARATOR)) pending.push(input.inputs);
    }
  }
}
