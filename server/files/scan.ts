import { type Dirent, readdirSync } from "node:fs";
import { posix } from "node:path";
import { inOrder } from "../collections";
import { describeError } from "../errors";
import type { Notice } from "../notice";
import { IgnoreRules } from "./gitignore";
import { isHeader, isSourceFile, isWithin, pathFrom, realPath, tryStat } from "./paths";

/**
 * How many entries of ignored folders are searched for headers. Enough for a build folder with fetched
 * dependencies; without a limit, an ignored data set would delay every start.
 */
const MAX_IGNORED_ENTRIES = 50_000;

/** Installed packages hold tens of thousands of headers that are not the project's. */
const PACKAGE_FOLDERS = new Set(["node_modules", "site-packages", "dist-packages", "__pycache__"]);
/** What marks a virtual or conda environment, whatever its folder is called. */
const ENVIRONMENT_MARKS = new Set(["pyvenv.cfg", "conda-meta"]);

export interface FolderScan {
  /** The project's own source files, sorted. */
  readonly sources: readonly string[];
  readonly ignoredHeaders: readonly string[];
  /** Ignored folders, and links to folders. They were not entered. */
  readonly ignoredFolders: readonly string[];
  readonly unreadable: readonly Notice[];
}

export interface Listing extends Pick<FolderScan, "sources" | "unreadable"> {
  /** The sources, and the generated and fetched headers that git ignores. */
  readonly paths: readonly string[];
  readonly notices: readonly Notice[];
}

/** Finds the source files in a folder of the project, honouring .gitignore. */
export function scanFolder(root: string, start: string): FolderScan {
  const sources: string[] = [];
  const ignoredHeaders: string[] = [];
  const ignoredFolders: string[] = [];
  const unreadable: Notice[] = [];
  const pending = [{ folder: start, rules: IgnoreRules.at(root, start) }];
  for (const { folder, rules } of pending) {
    const entries = entriesOf(folder, unreadable);
    if (folder !== start && isEnvironment(entries)) continue;
    for (const entry of entries) {
      const path = posix.join(folder, entry.name);
      if (entry.isDirectory() && !rules.ignores(path, "folder")) {
        pending.push({ folder: path, rules: rules.inside(path) });
      } else if (entry.isDirectory() || (entry.isSymbolicLink() && tryStat(path)?.isDirectory())) {
        ignoredFolders.push(path);
      } else if (isSourceFile(path)) {
        if (!rules.ignores(path, "file")) sources.push(path);
        else if (isHeader(path)) ignoredHeaders.push(path);
      }
    }
  }
  return { sources: sources.sort(), ignoredHeaders, ignoredFolders, unreadable };
}

/** Why `scanFolder` passes over a path below its start, if it does. */
export function whyNotScanned(root: string, start: string, path: string): string | undefined {
  let [reached, rules] = [start, IgnoreRules.at(root, start)];
  for (const name of pathFrom(start, path).split("/")) {
    reached = posix.join(reached, name);
    const isFolder = reached !== path;
    if (PACKAGE_FOLDERS.has(name) || (isFolder && isEnvironment(entriesOf(reached, []))))
      return `${name}/ holds installed packages`;
    if (name.startsWith(".")) return `${name} is hidden`;
    if (rules.ignores(reached, isFolder ? "folder" : "file")) return "git ignores it";
    if (isFolder) rules = rules.inside(reached);
  }
  return undefined;
}

/** What informs the analysis. */
export function listProjectFiles(root: string): Listing {
  const scan = scanFolder(root, root);
  const paths = [...scan.sources, ...scan.ignoredHeaders];
  const notices: Notice[] = [];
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
      if (entry.isDirectory()) pending.push(posix.join(folder, entry.name));
      else if (isHeader(entry.name)) paths.push(posix.join(folder, entry.name));
    }
  }
  return { paths: paths.sort(), notices, sources: scan.sources, unreadable: scan.unreadable };
}

function entriesOf(folder: string, unreadable: Notice[]): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith(".") && !PACKAGE_FOLDERS.has(name))
      .sort((a, b) => inOrder(a.name, b.name));
  } catch (error) {
    unreadable.push({ path: folder, reason: describeError(error) });
    return [];
  }
}

function isEnvironment(entries: readonly Dirent[]): boolean {
  return entries.some(({ name }) => ENVIRONMENT_MARKS.has(name));
}

/** Whether the folder is a link through which the project's files would be listed a second time. */
function leadsBackInto(root: string, folder: string): boolean {
  const [realRoot, target] = [realPath(root), realPath(folder)];
  const isLink = target !== posix.join(realRoot, posix.relative(root, folder));
  return isLink && (isWithin(realRoot, target) || isWithin(target, realRoot));
}
