/**
 * `primaryLocationLineHash`, the one fingerprint that GitHub's code scanning reads. Its upload action computes the value
 * again and warns of any other, so this is that action's definition and no hash of our choosing.
 */
const WINDOW_LENGTH = 100;
const BASE = 37n;
const END_OF_FILE = "\uffff";

/** Gives the fingerprint of a line, counted from 1: a hash of what follows its start, and which such line it is. */
export function lineHashes(text: string): (line: number) => string {
  const dense = text.replace(/\r\n?/g, "\n").replace(/[ \t]/g, "") + END_OF_FILE;
  const starts = [0, ...Array.from(dense.matchAll(/\n/g), ({ index }) => index + 1)];
  const windows = starts.map((start) => dense.slice(start, start + WINDOW_LENGTH));
  return (line) => {
    const window = windows[line - 1] ?? END_OF_FILE;
    const units = window.padEnd(WINDOW_LENGTH, "\0").split("");
    const hash = units.reduce((sum, unit) => BigInt.asUintN(64, sum * BASE + BigInt(unit.charCodeAt(0))), 0n);
    return `${hash.toString(16)}:${windows.slice(0, line).filter((other) => other === window).length}`;
  };
}
