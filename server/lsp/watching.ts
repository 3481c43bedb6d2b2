import { posix } from "node:path";
import { FileChangeType, type FileEvent, type FileSystemWatcher, WatchKind } from "vscode-languageserver";
import { STYLE_FILES } from "../../fixes/format/style";
import { COMPILE_DATABASE_NAME } from "../files/compile-database";
import { filePathOf, isSourceFile, isWithin, SOURCE_EXTENSIONS, tryStat } from "../files/paths";
import { CONFIGURATION_NAMES } from "../files/root";
import type { OpenProjects } from "./open-projects";

const SETTINGS_FILES = [COMPILE_DATABASE_NAME, ".gitignore", ".gitmodules", ...CONFIGURATION_NAMES, ...STYLE_FILES];
const EXTENSIONS = SOURCE_EXTENSIONS.flatMap((extension) => [extension, extension.toUpperCase()]);

export const WATCHERS: FileSystemWatcher[] = [
  { globPattern: `**/*.{${EXTENSIONS.join(",")},jsonl}`, kind: WatchKind.Change },
  { globPattern: `**/{${SETTINGS_FILES.join(",")}}`, kind: WatchKind.Change },
  // A folder that is moved or deleted gives one event, under its own name.
  { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
];

/** What an event can change: sources, the whole project, or, as with a build's object files, nothing. */
export function effectOf({ uri, type }: FileEvent, projects: OpenProjects): "sources" | "project" | undefined {
  const path = filePathOf(uri);
  if (path === undefined) return undefined;
  // What was saved from a buffer is known already.
  if (isSourceFile(path)) return type === FileChangeType.Changed && projects.documentAt(path) ? undefined : "sources";
  if (SETTINGS_FILES.includes(posix.basename(path))) return "project";
  if (projects.all.some(({ policy }) => policy.configuration.baselinePath === path)) return "project";
  const isFolder =
    type === FileChangeType.Created
      ? tryStat(path)?.isDirectory()
      : projects.all.some(({ files }) => files.list().some((file) => isWithin(path, file)));
  return isFolder ? "sources" : undefined;
}
