import { setFlagsFromString } from "node:v8";

/** An unknown flag prints an error, so each is for the versions of V8 that it was measured on. */
const FLAGS = [
  // Each worker has V8 optimise the same code anew, on threads that compete with the workers for the cores. With less
  // of that, a scan takes about two thirds of the time.
  { flag: "--max-inlined-bytecode-size-cumulative=120", until: 13 },
  { flag: "--interrupt-budget=600000", until: 11 },
  // Left alone, a heap doubles before its garbage is collected.
  { flag: "--heap-growing-percent=30", until: 13 },
];

/** For a process that is about to do nothing but scan. */
export function tuneForScan(): void {
  const major = parseInt(process.versions.v8);
  for (const { flag, until } of FLAGS) if (major <= until) setFlagsFromString(flag);
}
