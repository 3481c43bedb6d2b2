import { type Stats, statSync } from "node:fs";
import { describeError } from "../errors";
import { isSourceFile, realPath, toSourcePath } from "../files/paths";
import { findProjectRoot } from "../files/root";
import { scanFolder } from "../files/scan";
import type { Notice } from "../notice";

export interface Targets {
  /** The files to report on, sorted, for each project root. */
  readonly projects: ReadonlyMap<string, readonly string[]>;
  readonly skipped: readonly Notice[];
}

/** Turns the command line's paths into files. Throws for a path that does not exist. */
export function findTargets(given: readonly string[]): Targets {
  const skipped: Notice[] = [];
  // By real path: a file that is reached twice, by overlapping paths or a link, is reported and fixed once.
  const targets = new Map<string, { root: string; path: string }>();
  for (const argument of given) {
    const named = toSourcePath(argument);
    const isFolder = statArgument(argument).isDirectory();
    if (!isFolder && !isSourceFile(named)) {
      skipped.push({ path: named, reason: "not named like a C, C++, CUDA or Python file" });
      continue;
    }
    const root = findProjectRoot(isFolder ? named : toSourcePath(named, ".."), [toSourcePath(".")]);
    const { sources, unreadable } = isFolder ? scanFolder(root, named) : { sources: [named], unreadable: [] };
    skipped.push(...unreadable);
    for (const path of sources) {
      const real = realPath(path);
      if (path === real || !targets.has(real)) targets.set(real, { root, path });
    }
  }

  const projects = new Map<string, string[]>();
  for (const { root, path } of [...targets.values()].sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const paths = projects.get(root) ?? [];
    paths.push(path);
    projects.set(root, paths);
  }
  return { projects, skipped };
}

function statArgument(argument: string): Stats {
  try {
    return statSync(argument);
  } catch (error) {
    throw new Error(`${argument}: ${describeError(error)}`, { cause: error });
  }
}
