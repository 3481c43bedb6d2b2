import { buffer } from "node:stream/consumers";
import { cached } from "../collections";
import { decode, type DecodedFile } from "../files/encoding";
import { toSourcePath } from "../files/paths";
import { ProjectFiles } from "../files/project-files";
import { CONFIGURATION_NAMES, findProjectRoot } from "../files/root";
import { Policy } from "../policy";
import { findTargets, type KnownProject, type Targets, type TargetSearch } from "../targets";
import { changedFiles } from "./changed-files";
import { fromRoot } from "./exclude-option";
import { readsStandardInput, type CheckOptions } from "./options";

/** Source that came through standard input, in the place of a file. */
export interface PipedFile extends DecodedFile {
  readonly path: string;
}

export interface Inputs extends Targets {
  readonly piped?: PipedFile;
}

/** What a run is to report on. Throws if it cannot start. */
export async function findInputs(given: readonly string[], options: CheckOptions): Promise<Inputs> {
  const search = searchFor(options);
  if (readsStandardInput(given, options)) return readPiped(toSourcePath(options.stdinFilename ?? "stdin.cu"), search);
  const targets = findTargets(given.length > 0 ? given : ["."], search);
  const { changedSince } = options;
  if (changedSince === undefined) return targets;
  const projects = targets.projects.map((project) => {
    const changed = changedFiles(project.root, changedSince);
    return { ...project, paths: project.paths.filter((path) => changed.has(path)) };
  });
  return { ...targets, projects };
}

/** The configurations and baselines that a run on these projects reads, or would read if they were there. */
export function settingsFiles(
  projects: readonly Pick<KnownProject, "root" | "policy">[],
  { config, baseline }: CheckOptions,
): string[] {
  const own = projects.flatMap(({ root, policy }) => [
    policy.configuration.baselinePath,
    ...CONFIGURATION_NAMES.map((name) => toSourcePath(root, name)),
  ]);
  return [...own, ...[config, baseline].flatMap((path) => (path ? toSourcePath(path) : []))];
}

function searchFor({ config, baseline, select, ignore, ...options }: CheckOptions): TargetSearch {
  const choices = {
    config: config === undefined ? undefined : toSourcePath(config),
    baseline: typeof baseline === "string" ? toSourcePath(baseline) : baseline,
    select,
    ignore,
    rewritesBaseline: options.writeBaseline ?? options.pruneBaseline,
  };
  return {
    workingFolders: [toSourcePath(".")],
    projectAt: cached((root: string) => {
      const exclude = options.exclude?.flatMap((pattern) => fromRoot(root, pattern));
      return { root, policy: Policy.load(root, { ...choices, exclude }), files: new ProjectFiles(root) };
    }),
    forceExclude: options.forceExclude,
  };
}

async function readPiped(path: string, { workingFolders, projectAt, forceExclude }: TargetSearch): Promise<Inputs> {
  const project = projectAt(findProjectRoot(toSourcePath(path, ".."), workingFolders));
  const file = decode(await buffer(process.stdin));
  if (!file) throw new Error("standard input is binary or in an unsupported encoding, as it has a NUL byte");
  project.files.setOverlay(path, { text: file.text });
  const { configuration } = project.policy;
  const reason = forceExclude ? configuration.whyExcluded(path) : configuration.whyExcludedByOption(path);
  return {
    projects: [{ ...project, paths: reason === undefined ? [path] : [] }],
    skipped: [],
    excluded: reason === undefined ? [] : [{ path, reason }],
    piped: { ...file, path },
  };
}
