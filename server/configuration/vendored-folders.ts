/** Folders of other people's code, for `init` to write down. */
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { groupBy } from "../../analysis/base/collections";
import { cached } from "../collections";
import { readSourceFile } from "../files/disk";
import { decodeName, toDiskPath } from "../files/names";
import { pathFrom } from "../files/paths";

const DEPENDENCY_FOLDER = /^(?:deps|dependencies|subprojects|ext(?:ernal)?[-_]?libs?|(?:3rd|third)[-_]?parties)$/i;
const LICENCE_FILE = /^(?:licen[cs]e|copying)(?:\.(?:txt|md|rst))?$/i;

export interface VendoredFolder {
  /** From the project root. */
  readonly folder: string;
  readonly reason: string;
  readonly files: number;
}

/** The outermost folders of these sources that look vendored. What holds half of them or more is the project itself. */
export function likelyVendored(root: string, sources: readonly string[]): VendoredFolder[] {
  const own = licenceIn(root);
  const reasonFor = cached((folder: string): string | undefined => {
    if (DEPENDENCY_FOLDER.test(posix.basename(folder))) return "it is named like a folder of dependencies";
    const licence = licenceIn(posix.join(root, folder));
    const isForeign = licence !== undefined && licence !== own;
    const isPart = (): boolean =>
      2 * sources.filter((path) => pathFrom(root, path).startsWith(`${folder}/`)).length < sources.length;
    return isForeign && isPart() ? "it has a licence of its own" : undefined;
  });
  const outermost = (path: string): string | undefined => foldersOf(root, path).find(reasonFor);
  return [...groupBy(sources, outermost)].flatMap(([folder, { length }]) =>
    folder === undefined ? [] : { folder, reason: reasonFor(folder) ?? "", files: length },
  );
}

/** The folders between the root and a file, outermost first. */
export function foldersOf(root: string, path: string): string[] {
  const names = pathFrom(root, path).split("/").slice(0, -1);
  return names.map((_, at) => names.slice(0, at + 1).join("/"));
}

/** Its letters only, as copies of one licence differ in their years and line ends. */
function licenceIn(folder: string): string | undefined {
  const name = readdirSync(toDiskPath(folder), "buffer")
    .map(decodeName)
    .sort()
    .find((each) => LICENCE_FILE.test(each));
  const file = name === undefined ? undefined : readSourceFile(posix.join(folder, name));
  return file && "text" in file ? file.text.replace(/\P{L}/gu, "") : undefined;
}
