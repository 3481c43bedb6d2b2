import { posix } from "node:path";
import { FileChangeType, type FileEvent, type FileSystemWatcher, WatchKind } from "vscode-languageserver";
import { COMPILE_DATABASE_NAME } from "../files/compile-database";
import { isSourceFile, isWithin, SOURCE_EXTENSIONS, tryStat } from "../files/paths";
import { filePathOf, type OpenProjects } from "./open-projects";

const SETTINGS_FILES = [COMPILE_DATABASE_NAME, ".gitignore"];
const EXTENSIONS = SOURCE_EXTENSIONS.flatMap((extension) => [extension, extension.toUpperCase()]);

export const WATCHERS: FileSystemWatcher[] = [
  { globPattern: `**/*.{${EXTENSIONS.join(",")}}`, kind: WatchKind.Change },
  { globPattern: `**/{${SETTINGS_FILES.join(",")}}`, kind: WatchKind.Change },
  // A folder that is moved or deleted gives one event, under its own name.
  { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
];

/** Whether the event can change a result. A build's object files cannot, nor can saving an open buffer. */
export function matters({ uri, type }: FileEvent, projects: OpenProjects): boolean {
  const path = filePathOf(uri);
  if (path === undefined) return false;
  if (isSourceFile(path)) return type !== FileChangeType.Changed || !projects.documentAt(path);
  if (SETTINGS_FILES.includes(posix.basename(path))) return true;
  if (type === FileChangeType.Created) return tryStat(path)?.isDirectory() === true;
  return projects.all.some(({ files }) => files.list().some((file) => isWithin(path, file)));
}
