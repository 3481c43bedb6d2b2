import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { split } from "shlex";
import * as z from "zod/mini";
import { describeError } from "../errors";
import type { Notice } from "../notice";
import { digestOf } from "../../analysis/base/digest";
import { decode } from "./encoding";
import { toSourcePath, tryStat } from "./paths";

export const COMPILE_DATABASE_NAME = "compile_commands.json";

const Entry = z.object({
  directory: z.string(),
  file: z.string(),
  arguments: z.optional(z.array(z.string())),
  command: z.optional(z.string()),
});
type Entry = z.infer<typeof Entry>;

/** The include flags of GCC, Clang, nvcc and MSVC. Group 1 is the value, if it is in the same argument. */
const INCLUDE_FLAG =
  /^(?:-I|\/I(?=$|[A-Za-z]:|\.)|-isystem|-iquote|-idirafter|--include-path|--system-include|[-/]external:I)=?(.*)$/;
/** CMake moves nvcc's include flags into such a file. */
const OPTIONS_FILE_FLAG = /^(?:@|--options-file=?|-optf=?)(.*)$/;

/** The root's compile database, else the first in a folder whose name starts with "build". */
export function findCompileDatabase(root: string): string | undefined {
  let names: string[];
  try {
    names = readdirSync(root).filter((name) => name.startsWith("build"));
  } catch {
    return undefined;
  }
  return [".", ...names.sort()]
    .map((folder) => posix.join(root, folder, COMPILE_DATABASE_NAME))
    .find((path) => tryStat(path)?.isFile());
}

/** The include folders of each compiled file. A broken database is a notice, and gives what it still can. */
export class CompileDatabase {
  readonly notices: Notice[] = [];
  private readonly entries = new Map<string, Entry>();
  /** Filled on demand: splitting every command of a large build takes seconds. */
  private readonly folders = new Map<string, readonly string[]>();

  constructor(path: string) {
    try {
      const items: unknown = JSON.parse(readText(path));
      if (!Array.isArray(items)) throw new Error("it is not a list of compile commands");
      const entries = items.flatMap((item) => Entry.safeParse(item).data ?? []);
      for (const entry of entries) {
        const directory = toSourcePath(posix.dirname(path), entry.directory);
        this.entries.set(toSourcePath(directory, entry.file), { ...entry, directory });
      }
      if (entries.length < items.length) {
        const reason = `${items.length - entries.length} of its ${items.length} entries are malformed and not used`;
        this.notices.push({ path, reason });
      }
    } catch (error) {
      this.notices.push({ path, reason: `not used: ${describeError(error)}` });
    }
  }

  includeFolders(path: string): readonly string[] {
    const entry = this.entries.get(path);
    if (!entry) return [];
    const folders = this.folders.get(path) ?? includeFoldersOf(entry);
    this.folders.set(path, folders);
    return folders;
  }

  /** It differs if the file's include folders do. A command is split only if it may name a file of options. */
  digest(path: string): string | undefined {
    const entry = this.entries.get(path);
    if (!entry) return undefined;
    const written = JSON.stringify(entry);
    return digestOf(/@|-optf|--options-file/.test(written) ? JSON.stringify(this.includeFolders(path)) : written);
  }
}

function includeFoldersOf({ directory, command = "", arguments: given }: Entry): string[] {
  const words = given ?? splitCommand(command);
  const wordsInFiles = valuesOf(OPTIONS_FILE_FLAG, words).flatMap((file) => {
    const path = toSourcePath(directory, file);
    try {
      return splitCommand(readText(path));
    } catch {
      // The build folder was cleaned. Includes still resolve by their suffix.
      return [];
    }
  });
  const folders = valuesOf(INCLUDE_FLAG, [...words, ...wordsInFiles]).flatMap((value) => value.split(","));
  return [...new Set(folders.map((folder) => toSourcePath(directory, folder)))];
}

function valuesOf(flag: RegExp, words: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    const attached = flag.exec(word)?.[1];
    return attached === undefined ? [] : attached || (words[index + 1] ?? []);
  });
}

function splitCommand(command: string): string[] {
  try {
    // On Windows a backslash separates folders, and escapes only a quote.
    return split(process.platform === "win32" ? command.replace(/\\(?!")/g, "/") : command);
  } catch {
    // An unclosed quote.
    return command.split(/\s+/);
  }
}

function readText(path: string): string {
  if (!tryStat(path)?.isFile()) throw new Error("not a regular file");
  return decode(readFileSync(path))?.text ?? "";
}
