/**
 * The baseline file: a line that gives the version, then one line of JSON for each accepted finding. With no line
 * numbers, counts or commas between entries, git merges it line by line. Every later release must read version 1.
 */
import * as z from "zod/mini";
import { inOrder } from "../collections";
import { FileMistake } from "../errors";
import { newerVersion } from "../wording";
import type { Identity } from "./identity";

const VERSION = 1;
const VERSION_KEY = "cuda-hygiene-baseline";
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})/;

const Header = z.object({ [VERSION_KEY]: z.int().check(z.gte(1)) });
const Entry = z.object({ path: z.string(), rule: z.string(), scope: z.string(), symbol: z.string(), code: z.string() });

/** Throws a `FileMistake`. With `mergesConflicts`, both sides of a merge conflict count. */
export function parseBaseline(path: string, text: string, { mergesConflicts = false } = {}): Identity[] {
  const entries: Identity[] = [];
  let hasHeader = false;
  for (const [index, line] of text.split("\n").entries()) {
    const mistake = (reason: string): FileMistake => new FileMistake(path, reason, { line: index + 1, column: 1 });
    if (line.trim() === "") continue;
    if (CONFLICT_MARKER.test(line)) {
      if (mergesConflicts) continue;
      throw mistake("a merge conflict; `cuda-hygiene check --prune-baseline` resolves it");
    }
    const value = parseJson(line);
    const version = Header.safeParse(value).data?.[VERSION_KEY];
    if (version !== undefined) {
      if (version > VERSION) throw mistake(newerVersion("baseline", version, VERSION));
      hasHeader = true;
      continue;
    }
    if (!hasHeader) throw mistake(`not a baseline, whose first line is {"${VERSION_KEY}":${VERSION}}`);
    const entry = Entry.safeParse(value).data;
    if (!entry) throw mistake('expected one line of JSON with the texts "path", "rule", "scope", "symbol" and "code"');
    entries.push(entry);
  }
  return entries;
}

/** Sorted, with an empty line between files, so that changes for two files do not touch. */
export function formatBaseline(entries: readonly Identity[]): string {
  const lines = entries
    .map(({ path, rule, scope, symbol, code }) => ({ path, json: JSON.stringify({ path, scope, symbol, rule, code }) }))
    .sort((a, b) => inOrder(a.json, b.json))
    .map(({ path, json }, index, all) => (all[index - 1]?.path === path ? `${json}\n` : `\n${json}\n`));
  return `${JSON.stringify({ [VERSION_KEY]: VERSION })}\n${lines.join("")}`;
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
