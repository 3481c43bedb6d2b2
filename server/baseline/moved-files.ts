/**
 * Finds where the files of a baseline have gone, by their text. Git's history would tell too, but a CI job's checkout
 * has none.
 */
import { posix } from "node:path";
import { distance } from "fastest-levenshtein";
import { groupBy } from "../../analysis/base/collections";
import { fileStamp, readSourceFile } from "../files/disk";
import { pathFrom, tryStat } from "../files/paths";
import { scanFolder } from "../files/scan";
import { codeHash, wordsOf, type Identity } from "./identity";

/** Of the code that a finding marks. Lower, and a long call is not recognised; higher, and each line costs more hashes. */
const MAX_MARKED_WORDS = 32;

interface Move {
  readonly from: string;
  readonly to: string;
  /** For how many entries the new file has the very code. */
  readonly evidence: number;
  readonly isSameName: boolean;
}

/** Each project's last search, as an editor asks after every change on disk for as long as a deleted file has entries. */
const searches = new Map<string, { sought: string; verdicts: ReadonlyMap<string, readonly Move[]> }>();

/** The entries, with those of a file that is gone under the name of the one file that has taken its place. */
export function followMovedFiles(root: string, entries: readonly Identity[]): readonly Identity[] {
  const byPath = groupBy(entries, ({ path }) => path);
  const gone = [...byPath].filter(([path]) => !tryStat(posix.join(root, path)));
  if (gone.length === 0) return entries;

  const sought = JSON.stringify(gone);
  const earlier = searches.get(root);
  const verdicts = new Map<string, readonly Move[]>();
  for (const source of scanFolder(root, root).sources) {
    const to = pathFrom(root, source);
    if (byPath.has(to)) continue;
    const version = `${fileStamp(source)} ${to}`;
    verdicts.set(version, (earlier?.sought === sought && earlier.verdicts.get(version)) || movesTo(root, to, gone));
  }
  searches.set(root, { sought, verdicts });

  const moves = [...verdicts.values()].flat();
  moves.sort(
    (one, other) =>
      other.evidence - one.evidence ||
      Number(other.isSameName) - Number(one.isSameName) ||
      distance(one.from, one.to) - distance(other.from, other.to),
  );
  const [newNames, taken] = [new Map<string, string>(), new Set<string>()];
  for (const { from, to } of moves) {
    if (newNames.has(from) || taken.has(to)) continue;
    newNames.set(from, to);
    taken.add(to);
  }
  return entries.map((entry) => ({ ...entry, path: newNames.get(entry.path) ?? entry.path }));
}

/** A file may be an old one if it has the functions and variables of half its entries, and its name or some of its code. */
function movesTo(root: string, to: string, gone: readonly (readonly [string, readonly Identity[]])[]): Move[] {
  const file = readSourceFile(posix.join(root, to));
  if ("problem" in file) return [];
  const { text } = file;
  let words: ReadonlySet<string> | undefined;
  let hashes: ReadonlySet<string> | undefined;
  const isNamed = ({ scope, symbol }: Identity): boolean =>
    [...wordsOf(scope).slice(-1), ...wordsOf(symbol)].every(
      (word) => text.includes(word) && (words ??= new Set(text.match(/\w+/g))).has(word),
    );
  return gone.flatMap(([from, entries]) => {
    const named = entries.filter(isNamed);
    if (2 * named.length < entries.length) return [];
    const evidence = named.filter(({ code }) => (hashes ??= codeHashesIn(text)).has(code)).length;
    const isSameName = posix.basename(from) === posix.basename(to);
    return evidence > 0 || isSameName ? { from, to, evidence, isSameName } : [];
  });
}

/** The hash of each run of words within a statement, as any of them may be what a finding marks. */
function codeHashesIn(text: string): Set<string> {
  const hashes = new Set<string>();
  for (const words of text.split(/;[ \t]*$/m).map(wordsOf)) {
    for (let start = 0; start < words.length; start++) {
      const last = Math.min(words.length, start + MAX_MARKED_WORDS);
      for (let end = start + 1; end <= last; end++) hashes.add(codeHash(words.slice(start, end)));
    }
  }
  return hashes;
}
