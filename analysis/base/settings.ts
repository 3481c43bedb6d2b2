/** What a project's configuration tells the analysis, where the project's code cannot. */
export interface Settings {
  /** Absolute folders in which includes are looked for, before those of a compile database. */
  readonly includePaths: readonly string[];
  readonly resources: readonly OwnResource[];
  /** What a check macro or function does when the status that it is given is a failure. A key may be a pattern. */
  readonly checks: Readonly<Record<string, CheckMeaning>>;
  /** Functions that take over every handle that they are given. */
  readonly keeps: readonly string[];
  /** Functions that only use the handles that they are given. */
  readonly borrows: readonly string[];
  /** False analyses even the files and functions whose names promise no finding, to test that none is lost. */
  readonly prefilters?: boolean;
}

export const CHECK_MEANINGS = ["throw", "return", "exit", "continue"] as const;
export type CheckMeaning = (typeof CHECK_MEANINGS)[number];

/** In a pattern, `*` stands for any run of characters. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const [first = "", ...others] = pattern.split("*");
  const last = others.pop();
  if (last === undefined) return (name) => name === first;
  // Not a regular expression, which backtracks once for each star.
  return (name) => {
    if (!name.startsWith(first) || !name.endsWith(last)) return false;
    let end = first.length;
    for (const part of others) {
      const start = name.indexOf(part, end);
      if (start < 0) return false;
      end = start + part.length;
    }
    return end <= name.length - last.length;
  };
}

/** What the patterns among `checks` say of a name. The one that spells most of it wins, and of equals the first. */
export function checkPatterns(checks: Settings["checks"]): (name: string) => CheckMeaning | undefined {
  const spelled = (pattern: string): number => pattern.replaceAll("*", "").length;
  const patterns = Object.entries(checks)
    .filter(([key]) => key.includes("*"))
    .sort(([one], [other]) => spelled(other) - spelled(one))
    .map(([pattern, meaning]) => ({ matches: nameMatcher(pattern), meaning }));
  return (name) => patterns.find(({ matches }) => matches(name))?.meaning;
}

/** A resource that the catalog does not have. Arguments count from 1. */
export interface OwnResource {
  /** What messages call it, such as "pool buffer". */
  readonly name: string;
  /** The handle is the function's result, or comes through a pointer or reference argument. */
  readonly acquire: readonly { readonly function: string; readonly handle: "result" | number }[];
  readonly release: readonly { readonly function: string; readonly handle: number }[];
}

export const NO_SETTINGS: Settings = { includePaths: [], resources: [], checks: {}, keeps: [], borrows: [] };
