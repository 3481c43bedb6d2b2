import { type Stats, statSync } from "node:fs";
import { groupBy } from "../analysis/base/collections";
import { cached, inOrder } from "./collections";
import { describeError } from "./errors";
import { restoreName, toDiskPath } from "./files/names";
import { isSourceFile, realPath, toSourcePath } from "./files/paths";
import type { ProjectFiles } from "./files/project-files";
import { findMarkedRoot, findProjectRoot } from "./files/root";
import type { Notice } from "./notice";
import type { Policy } from "./policy";

export interface KnownProject {
  readonly root: string;
  readonly policy: Policy;
  readonly files: ProjectFiles;
}

export interface TargetProject extends KnownProject {
  /** The files to report on, sorted. */
  readonly paths: readonly string[];
}

export interface Targets {
  readonly projects: readonly TargetProject[];
  readonly skipped: readonly Notice[];
  readonly excluded: readonly Notice[];
}

export interface TargetSearch {
  readonly workingFolders: readonly string[];
  /** Gives the same object for the same root. */
  readonly projectAt: (root: string) => KnownProject;
  /** Whether a file or folder is left out even if it is named. */
  readonly forceExclude?: boolean;
}

/** Turns files and folders into the files to report on, each in its nearest project. Throws for a missing path. */
export function findTargets(given: readonly string[], search: TargetSearch): Targets {
  const markedRootOf: (folder: string) => string | undefined = cached((folder) => findMarkedRoot(folder, markedRootOf));
  const skipped: Notice[] = [];
  const excluded = new Map<string, Notice>();
  // By real path: a file that is reached twice, by overlapping paths or a link, is reported and fixed once.
  const targets = new Map<string, { project: KnownProject; path: string }>();
  const involved = new Set<KnownProject>();

  for (const argument of given.map(restoreName)) {
    const named = toSourcePath(argument);
    const isFolder = statArgument(argument).isDirectory();
    const outer = search.projectAt(
      findProjectRoot(isFolder ? named : toSourcePath(named, ".."), search.workingFolders),
    );
    const { configuration } = outer.policy;
    if (!isFolder && !isSourceFile(named)) {
      const reason = configuration.whyExcluded(named);
      if (reason !== undefined) excluded.set(named, { path: named, reason });
      else skipped.push({ path: named, reason: "not named like a C, C++, CUDA or Python file" });
      continue;
    }
    involved.add(outer);
    const isInsisted = !search.forceExclude && configuration.whyExcluded(named, isFolder ? "folder" : "file");
    const { sources, unreadable } = isFolder ? outer.files.sourcesIn(named) : { sources: [named], unreadable: [] };
    skipped.push(...unreadable);
    for (const path of sources) {
      let reason = isInsisted ? configuration.whyExcludedByOption(path) : configuration.whyExcluded(path);
      // A project inside another has the last word on its files, as it has in the editor.
      const nearest = reason === undefined ? markedRootOf(toSourcePath(path, "..")) : undefined;
      const project = nearest === undefined ? outer : search.projectAt(nearest);
      if (project !== outer) reason = project.policy.configuration.whyExcluded(path);
      const real = realPath(path);
      if (reason !== undefined) excluded.set(real, { path, reason });
      else if (path === real || !targets.has(real)) targets.set(real, { project, path });
    }
  }

  const sorted = [...targets.values()].sort((one, other) => inOrder(one.path, other.path));
  const byProject = groupBy(sorted, ({ project }) => project);
  return {
    projects: [...new Set([...byProject.keys(), ...involved])].map((project) => {
      const { root, policy, files } = project;
      return { root, policy, files, paths: byProject.get(project)?.map(({ path }) => path) ?? [] };
    }),
    skipped,
    excluded: [...excluded].flatMap(([real, notice]) => (targets.has(real) ? [] : notice)),
  };
}

function statArgument(argument: string): Stats {
  try {
    return statSync(toDiskPath(argument));
  } catch (error) {
    throw new Error(`${argument}: ${describeError(error)}`, { cause: error });
  }
}
