import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { usualCacheFolder } from "./folder";

/** Where results are kept, and which build of the engine they are good for. */
export interface CacheLocation {
  readonly folder: string;
  readonly build: string;
}

/** The worker's bundle holds the whole engine, and is the same in the extension and in the command. */
const ENGINE_FILE = /^worker\.js$|\.wasm$/;

export function usualCacheLocation(): CacheLocation | undefined {
  const folder = usualCacheFolder();
  if (folder === undefined) return undefined;
  const hash = createHash("sha1");
  for (const file of readdirSync(__dirname).sort())
    if (ENGINE_FILE.test(file)) hash.update(readFileSync(join(__dirname, file)));
  return { folder, build: hash.digest("hex") };
}
