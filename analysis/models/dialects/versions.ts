import type { Dialect } from "./dialect";

const SUFFIX = /(?<=^[a-z]+[A-Z][A-Za-z\d]*)(?:_v\d(?:_pt(?:sz|ds))?|_pt(?:sz|ds))$/;

/** The symbols that the headers rename a function to: `cuMemAlloc_v2`, or `cuMemAllocAsync_ptsz` for a per-thread stream. */
export const VERSIONS: Dialect = {
  read: (spelling) => (SUFFIX.test(spelling) ? spelling.replace(SUFFIX, "") : undefined),
  // Each function has versions of its own, and the headers give the plain name the current one.
  write: (name) => name,
};
