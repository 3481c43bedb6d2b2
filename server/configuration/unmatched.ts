/** Entries of a configuration that match nothing in the project. They are no mistakes, as another checkout may differ. */
import { posix } from "node:path";
import { nameMatcher } from "../../analysis/base/settings";
import { lastName } from "../../analysis/models/configured";
import { nearestName } from "../../rules/common/nearest-name";
import { pathFrom, tryStat } from "../files/paths";
import type { ProjectFiles } from "../files/project-files";
import { patterns } from "./configuration";
import type { ConfigurationFile } from "./schema";

interface Project {
  readonly root: string;
  readonly files: Pick<ProjectFiles, "list" | "skim">;
}

interface Entry {
  readonly key: string;
  readonly text: string;
}

export interface UnmatchedEntry extends Entry {
  readonly sentence: string;
}

export function unmatchedEntries(file: ConfigurationFile, project: Project): string[] {
  return findUnmatched(file, project).map(({ sentence }) => sentence);
}

/** It reads the project's files until it has seen every name. */
export function findUnmatched(file: ConfigurationFile, project: Project): UnmatchedEntry[] {
  const under = (key: string, texts: readonly string[] = []): Entry[] => texts.map((text) => ({ key, text }));
  const say = ({ key, text }: Entry, complaint: string | undefined): UnmatchedEntry[] =>
    complaint === undefined ? [] : [{ key, text, sentence: `${JSON.stringify(text)} in "${key}" ${complaint}` }];

  const paths = [
    ...under("exclude", file.exclude),
    ...under(
      "overrides",
      file.overrides?.flatMap(({ paths }) => paths),
    ),
  ];
  const checks = under("checks", Object.keys(file.checks ?? {}));
  const qualified = checks.filter(({ text }) => lastName(text) !== text);
  const calls = file.resources?.flatMap(({ acquire, release }) =>
    [...acquire, ...release].map((call) => call.function),
  );
  const { unseen, called } = findNames(
    [
      ...checks.filter((entry) => !qualified.includes(entry)),
      ...under("resources", calls),
      ...under("keeps", file.keeps),
      ...under("borrows", file.borrows),
    ],
    project,
  );
  return [
    ...paths.flatMap((entry) => say(entry, describeUnmatchedPattern(entry.text, project))),
    ...qualified.flatMap((entry) =>
      say(entry, `never matches, as a check is named without its scope; write "${lastName(entry.text)}"`),
    ),
    ...unseen.flatMap((entry) =>
      say(entry, `matches no name in the project${suggest(nearestName(lastName(entry.text), called))}`),
    ),
  ];
}

/** Undefined if it matches. The nearest path is spelled from the folder `from`. */
export function describeUnmatchedPattern(pattern: string, { root, files }: Project, from = root): string | undefined {
  const positive = pattern.replace(/^!/, "");
  const [matcher, bare] = [patterns([positive]), positive.replace(/^\.?\/|\/$/g, "")];
  const names = files.list().map((path) => pathFrom(root, path));
  // A folder with no listed source, such as a build's or an empty submodule's, is still no misspelling.
  if (names.some((name) => matcher.ignores(name)) || tryStat(posix.join(root, bare))) return undefined;
  const places = new Set(
    names.flatMap((name) => name.split("/").map((_, at, steps) => steps.slice(0, at + 1).join("/"))),
  );
  const isAnchored = /\/./.test(positive);
  // What follows a wildcard is no part of a path.
  const stem = bare.replace(/\/[^/]*[*?[].*/, "");
  const nearest = nearestName(stem, isAnchored ? places : new Set([...places].map((place) => posix.basename(place))));
  const spelled = nearest && isAnchored ? posix.relative(from, posix.join(root, nearest)) : nearest;
  return `matches no source file${suggest(nearest === stem ? undefined : spelled)}`;
}

function findNames(entries: readonly Entry[], { files }: Project): { unseen: Entry[]; called: Set<string> } {
  let sought = entries.map((entry) => ({ entry, matches: nameMatcher(lastName(entry.text)) }));
  const [words, called] = [new Set<string>(), new Set<string>()];
  for (const path of files.list()) {
    if (sought.length === 0) break;
    const fresh: string[] = [];
    for (const [, word = "", parenthesis] of (files.skim(path) ?? "").matchAll(/\b([A-Za-z_]\w*)( ?\()?/g)) {
      if (words.size < words.add(word).size) fresh.push(word);
      if (parenthesis) called.add(word);
    }
    sought = sought.filter(({ matches }) => !fresh.some(matches));
  }
  return { unseen: sought.map(({ entry }) => entry), called };
}

function suggest(nearest: string | undefined): string {
  return nearest ? `; the nearest is ${JSON.stringify(nearest)}` : "";
}
