import { closest } from "fastest-levenshtein";
import type { Fix } from "../fixes/fix";

const MAX_QUOTED_LENGTH = 80;

/** "1 file", "2 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "Checked 2 files, analysed 5 functions". */
export function describeCoverage(files: number, functions: number): string {
  return `Checked ${counted(files, "file")}, analysed ${counted(functions, "function")}`;
}

/**
 * Source text and file names are not ours. A control character in them must not drive the terminal, nor a `##[` the
 * CI runner that reads the log.
 */
export function printable(text: string): string {
  return text
    .replace(/\s/g, " ")
    .replace(/\p{Cc}/gu, "\ufffd")
    .replaceAll("##[", "## [");
}

/** "unknown key "rulse"; the nearest valid one is "rules"". */
export function unknownName(noun: string, name: string, valid: readonly string[]): string {
  const shown = name.slice(0, MAX_QUOTED_LENGTH);
  return `unknown ${noun} ${JSON.stringify(shown)}; the nearest valid one is "${closest(shown.toLowerCase(), valid)}"`;
}

export function describeFixError(rule: string, cause: string): string {
  return `no fix for a ${rule} finding, because of an internal error: ${cause}`;
}

export function newerVersion(noun: string, version: number, supported: number): string {
  return `this ${noun} has version ${version}, and this release reads up to ${supported}; upgrade cuda-hygiene`;
}

/** A fix's title, for where its safety has no place of its own. */
export function labelled(title: string, safety: Fix["safety"]): string {
  return safety === "safe" ? title : `${title} (unsafe)`;
}
