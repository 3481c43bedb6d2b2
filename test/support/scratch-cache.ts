/** Keeps the tests' results out of the user's cache. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export function setup(): () => void {
  const folder = (process.env.XDG_CACHE_HOME = mkdtempSync(join(tmpdir(), "cuda-hygiene-cache-")));
  return () => rmSync(folder, { recursive: true, force: true });
}
