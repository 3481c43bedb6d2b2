/** Chooses between a guard that is dismissed and the handler or the releases that it stands in for. */
import { groupBy } from "../../../analysis/api/syntax";
import type { Fix } from "../../fix";

/** A reader knows a try block at sight, so a guard comes before one only where it spares this many lines. */
const MIN_SPARED_OF_HANDLER = 6;
/** Likewise, before releases at each exit and checks that are split. */
const MIN_SPARED_OF_RELEASES = 2;
/** More copies of one release will not be kept in step. */
const MAX_COPIES = 3;

function linesOf({ edits }: Fix): string[] {
  return edits.flatMap(({ text }) => text.trim().split(/\s*\n\s*/));
}

export function isPlainer(guard: Fix, undo: Fix): boolean {
  const lines = linesOf(undo);
  const spared = lines.length - linesOf(guard).length;
  if (lines.includes("throw;")) return spared >= MIN_SPARED_OF_HANDLER;
  const calls = lines.filter((line) => line.endsWith(");"));
  const isPasted = [...groupBy(calls, (line) => line).values()].some(({ length }) => length > MAX_COPIES);
  return isPasted || spared >= MIN_SPARED_OF_RELEASES;
}
