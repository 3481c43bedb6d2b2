import { setFlagsFromString } from "node:v8";

/** An unknown flag prints an error, so each is for the versions of V8 that it was measured on. */
interface Flag {
  readonly flag: string;
  readonly until: number;
}

/** Left alone, a heap grows to as much as four times what is in use before its garbage is collected. */
const SMALL_HEAP: Flag = { flag: "--heap-growing-percent=30", until: 13 };

/**
 * Each worker has V8 optimise the same code anew, on threads that compete with the workers for the cores. With less
 * of that, a scan takes about two thirds of the time.
 */
const LESS_OPTIMISING: readonly Flag[] = [
  { flag: "--max-inlined-bytecode-size-cumulative=120", until: 13 },
  { flag: "--interrupt-budget=600000", until: 11 },
];

/**
 * Much of what the first check makes is kept, so V8 would go on to make such things in the old generation. Those of
 * a key are mostly garbage at once.
 */
const START_YOUNG: Flag = { flag: "--no-allocation-site-pretenuring", until: 13 };

function set(flags: readonly Flag[]): void {
  const major = parseInt(process.versions.v8);
  for (const { flag, until } of flags) if (major <= until) setFlagsFromString(flag);
}

/** For a process that is about to do nothing but scan. */
export function tuneForScan(): void {
  set([SMALL_HEAP, ...LESS_OPTIMISING]);
}

export function tuneForEditing(): void {
  set([SMALL_HEAP, START_YOUNG]);
}
