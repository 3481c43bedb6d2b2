import { distance } from "fastest-levenshtein";

/** The name that was probably meant: one that differs by at most a third, or by two letters, whatever the case. */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  let limit = Math.min(Math.max(2, Math.floor(name.length / 3)), name.length - 1);
  let nearest: string | undefined;
  for (const other of known) {
    if (Math.abs(other.length - name.length) > limit) continue;
    const edits = distance(name.toLowerCase(), other.toLowerCase());
    if (edits <= limit) [nearest, limit] = [other, edits - 1];
  }
  return nearest;
}
