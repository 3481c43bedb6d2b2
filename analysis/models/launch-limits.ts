/** What every GPU since compute capability 3.0 accepts in a launch. */
import { hasWord } from "./words";

export const MAX_BLOCK_THREADS = 1024;
export const MAX_BLOCK_DEPTH = 64;
/** Of `grid.y` and `grid.z`. */
export const MAX_GRID_HEIGHT = 65_535;

export const EXTENTS_TYPE = "dim3";

/** Captures the name of a kernel's dynamic shared memory. */
export const DYNAMIC_SHARED_MEMORY = /\bextern\s+__shared__\s[^;[]*?(\w+)\s*\[\s*\]/;

/** A number that was chosen for a launch, as against an extent of the data. */
export const isLaunchSizeName = hasWord("*thread* *block* *warp* *grid* tpb nt bs cta* tile* split*");

/** A method that gives a number that grows with the data, as its tokens joined: the rows, the elements, or the last offset. */
export function isLeadingExtent(call: string): boolean {
  return /^(?:(?:size|getSize|extent|shape)\(0\)|(?:numel|size|back)\(\))$/.test(call);
}
