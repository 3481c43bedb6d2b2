import { readSourceFile, type ReadResult } from "./disk";
import { toDiskPath } from "./names";

/** As `readSourceFile`, for a path from a listing, whose name may not be UTF-8. */
export function readListedFile(path: string): ReadResult {
  // It only hands the path on to `node:fs`, which takes bytes too.
  return readSourceFile(toDiskPath(path) as string);
}
