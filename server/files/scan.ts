import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { inOrder } from "../collections";
import { describeError } from "../errors";
import type { Notice } from "../notice";
import { trackedButIgnored } from "./git";
import { IgnoreRules } from "./gitignore";
import { decodeName, toDiskPath } from "./names";
import { isHeader, isSourceFile, isWithin, pathFrom, realPath, toSourcePath, tryStat } from "./paths";

/**
 * How many entries of ignored folders are searched for headers. Enough for a build folder with fetched
 * dependencies; without a limit, an ignored data set would delay every start.
 */
const MAX_IGNORED_ENTRIES = 50_000;

/** Installed packages hold tens of thousands of headers that are not the project's. */
const PACKAGE_FOLDERS = new Set(["node_modules", "site-packages", "dist-packages", "__pycache__"]);
/** What marks a virtual or conda environment, whatever its folder is called. */
const ENVIRONMENT_MARKS = new Set(["pyvenv.cfg", "conda-meta"]);

interface Entry {
  readonly name: string;
  readonly isFolder: boolean;
  readonly isLink: boolean;
}

export interface FolderScan {
  /** The project's own source files, sorted. */
  readonly sources: readonly string[];
  readonly ignoredHeaders: readonly string[];
  /** Ignored folders, and links to folders. They were not entered. */
  readonly ignoredFolders: readonly string[];
  readonly unreadable: readonly Notice[];
  readonly notices: readonly Notice[];
}

export interface Listing extends Pick<FolderScan, "sources" | "unreadable" | "notices"> {
  /** The sources, and the generated and fetched headers that git ignores. */
  readonly paths: readonly string[];
}

/** Finds the source files in a folder of the project, honouring .gitignore. */
export function scanFolder(root: string, start: string): FolderScan {
  const sources: string[] = [];
  const ignoredHeaders: string[] = [];
  const ignoredFolders: string[] = [];
  const unreadable: Notice[] = [];
  let ignoresAny = false;
  const pending = [{ folder: start, rules: IgnoreRules.at(root, start) }];
  for (const { folder, rules } of pending) {
    const entries = entriesOf(folder, unreadable);
    if (folder !== start && isEnvironment(entries)) continue;
    for (const entry of entries) {
      const path = posix.join(folder, entry.name);
      if (entry.isFolder && !rules.ignores(path, "folder")) {
        pending.push({ folder: path, rules: rules.inside(path) });
      } else if (entry.isFolder || (entry.isLink && tryStat(path)?.isDirectory())) {
        ignoresAny ||= entry.isFolder;
        ignoredFolders.push(path);
      } else if (isSourceFile(path)) {
        const isIgnored = rules.ignores(path, "file");
        ignoresAny ||= isIgnored;
        if (!isIgnored) sources.push(path);
        else if (isHeader(path)) ignoredHeaders.push(path);
      }
    }
  }
  const notices: Notice[] = [];
  const tracked = ignoresAny ? trackedSources(root, start, notices) : [];
  return {
    sources: [...new Set([...sources, ...tracked])].sort(),
    ignoredHeaders,
    ignoredFolders,
    unreadable,
    notices,
  };
}

/** Git ignores no file that it tracks, whatever the patterns say. */
function trackedSources(root: string, start: string, notices: Notice[]): string[] {
  const tracked = isInRepository(root) ? trackedButIgnored(root) : [];
  if ("problem" in tracked) {
    notices.push({ path: root, reason: `tracked files that .gitignore matches are left out: ${tracked.problem}` });
    return [];
  }
  return tracked.filter(
    (path) => isWithin(start, path) && isSourceFile(path) && tryStat(path)?.isFile() && !whyNeverScanned(start, path),
  );
}

function isInRepository(folder: string): boolean {
  const parent = toSourcePath(folder, "..");
  return tryStat(posix.join(folder, ".git")) !== undefined || (parent !== folder && isInRepository(parent));
}

/** Why `scanFolder` passes over a path below its start, if it does. */
export function whyNotScanned(root: string, start: string, path: string): string | undefined {
  const isLeftToGit = (): boolean => isIgnored(root, start, path) && !trackedSources(root, start, []).includes(path);
  return whyNeverScanned(start, path) ?? (isLeftToGit() ? "git ignores it" : undefined);
}

/** The folders that lead from the start to the path, then the path itself. */
function stepsTo(start: string, path: string): string[] {
  const names = pathFrom(start, path).split("/");
  return names.map((_, at) => posix.join(start, ...names.slice(0, at + 1)));
}

function whyNeverScanned(start: string, path: string): string | undefined {
  for (const reached of stepsTo(start, path)) {
    const name = posix.basename(reached);
    if (PACKAGE_FOLDERS.has(name) || (reached !== path && isEnvironment(entriesOf(reached, []))))
      return `${name}/ holds installed packages`;
    if (name.startsWith(".")) return `${name} is hidden`;
  }
  return undefined;
}

function isIgnored(root: string, start: string, path: string): boolean {
  let rules = IgnoreRules.at(root, start);
  for (const folder of stepsTo(start, path).slice(0, -1)) {
    if (rules.ignores(folder, "folder")) return true;
    rules = rules.inside(folder);
  }
  return rules.ignores(path, "file");
}

/** What informs the analysis. */
export function listProjectFiles(root: string): Listing {
  const scan = scanFolder(root, root);
  const paths = [...scan.sources, ...scan.ignoredHeaders];
  const notices = [...scan.notices];
  // Breadth first, so that the limit cuts off the deepest folders.
  const pending = scan.ignoredFolders.filter((folder) => !leadsBackInto(root, folder));
  let visited = 0;
  for (const folder of pending) {
    if (visited > MAX_IGNORED_ENTRIES) {
      const reason = `the search for headers in ignored folders stopped here, after ${MAX_IGNORED_ENTRIES} entries`;
      notices.push({ path: folder, reason });
      break;
    }
    const entries = entriesOf(folder, []);
    for (const entry of isEnvironment(entries) ? [] : entries) {
      visited++;
      if (entry.isFolder) pending.push(posix.join(folder, entry.name));
      else if (isHeader(entry.name)) paths.push(posix.join(folder, entry.name));
    }
  }
  return { paths: [...new Set(paths)].sort(), notices, sources: scan.sources, unreadable: scan.unreadable };
}

function entriesOf(folder: string, unreadable: Notice[]): Entry[] {
  try {
    return readdirSync(toDiskPath(folder), { withFileTypes: true, encoding: "buffer" })
      .map((entry) => ({ name: decodeName(entry.name), isFolder: entry.isDirectory(), isLink: entry.isSymbolicLink() }))
      .filter(({ name }) => !name.startsWith(".") && !PACKAGE_FOLDERS.has(name))
      .sort((a, b) => inOrder(a.name, b.name));
  } catch (error) {
    unreadable.push({ path: folder, reason: describeError(error) });
    return [];
  }
}

function isEnvironment(entries: readonly Entry[]): boolean {
  return entries.some(({ name }) => ENVIRONMENT_MARKS.has(name));
}

/** Whether the folder is a link through which the project's files would be listed a second time. */
function leadsBackInto(root: string, folder: string): boolean {
  const [realRoot, target] = [realPath(root), realPath(folder)];
  const isLink = target !== posix.join(realRoot, posix.relative(root, folder));
  return isLink && (isWithin(realRoot, target) || isWithin(target, realRoot));
}
