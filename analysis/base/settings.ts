/** What a project's configuration tells the analysis, where the project's code cannot. */
export interface Settings {
  /** Absolute folders in which includes are looked for, before those of a compile database. */
  readonly includePaths: readonly string[];
  readonly resources: readonly OwnResource[];
  /** What a check macro or function does when the status that it is given is a failure. */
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

/** A resource that the catalog does not have. Arguments count from 1. */
export interface OwnResource {
  /** What messages call it, such as "pool buffer". */
  readonly name: string;
  /** The handle is the function's result, or comes through a pointer or reference argument. */
  readonly acquire: readonly { readonly function: string; readonly handle: "result" | number }[];
  readonly release: readonly { readonly function: string; readonly handle: number }[];
}

export const NO_SETTINGS: Settings = { includePaths: [], resources: [], checks: {}, keeps: [], borrows: [] };
