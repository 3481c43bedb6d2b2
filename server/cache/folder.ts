/** The cache's files. Any of them may be missing, damaged or replaced by another run at any time. */
import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { isAbsolute, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { name } from "../../package.json";

const MAX_MIB = 256;
const PIECE_LENGTH = 100_000;
/** Nothing else in the folder is ever deleted. The longer form is a file that is still being written. */
const OWN_FILE = /^[0-9a-f]{40}\.json\.gz(?:\.[0-9a-f-]{36})?$/;

/** Undefined for a user with no home folder, as in some containers. */
export function usualCacheFolder(): string | undefined {
  const { XDG_CACHE_HOME = "", LOCALAPPDATA = "", HOME = "" } = process.env;
  const inHome = process.platform === "darwin" ? join(HOME, "Library/Caches") : join(HOME, ".cache");
  // A relative path would lie in the checked project, and the XDG specification has it ignored.
  const base = [XDG_CACHE_HOME, process.platform === "win32" ? LOCALAPPDATA : inHome].find(isAbsolute);
  return base && join(base, name);
}

type Lists = Readonly<Record<string, Iterable<unknown>>>;

/** The JSON of a large project's cache would take hundreds of MiB as one string and its copies. */
function* jsonInPieces(lists: Lists): Generator<string> {
  let piece = "{";
  for (const [at, [key, items]] of Object.entries(lists).entries()) {
    piece += `${at > 0 ? "," : ""}${JSON.stringify(key)}:[`;
    let separator = "";
    for (const item of items) {
      piece += separator + JSON.stringify(item);
      separator = ",";
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = "";
    }
    piece += "]";
  }
  yield `${piece}}`;
}

export class CacheFolder {
  constructor(
    readonly path: string,
    private readonly maxBytes = MAX_MIB * 2 ** 20,
  ) {}

  /** `key` is a digest. Undefined unless the file is whole, which gzip's checksums and JSON's brackets tell. */
  read(key: string): unknown {
    const file = this.fileOf(key);
    let value: unknown;
    try {
      value = JSON.parse(gunzipSync(readFileSync(file)).toString());
      utimesSync(file, new Date(), new Date());
    } catch {
      // A read-only cache still serves, and a damaged one is written anew.
    }
    return value;
  }

  /** Throws if it cannot. A reader sees the old file or the new one, never a part. */
  write(key: string, lists: Lists): void {
    // Results quote the user's code.
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    const draft = `${this.fileOf(key)}.${randomUUID()}`;
    try {
      // A gzip file may have several members, which are read as one.
      for (const piece of jsonInPieces(lists)) appendFileSync(draft, gzipSync(piece, { level: 1 }));
      renameSync(draft, this.fileOf(key));
    } finally {
      rmSync(draft, { force: true });
    }
    this.shrinkTo(this.maxBytes);
  }

  /** Deletes the files that were used longest ago. Gives the bytes freed. */
  shrinkTo(maxBytes: number): number {
    if (!statSync(this.path, { throwIfNoEntry: false })) return 0;
    const files = readdirSync(this.path)
      .filter((file) => OWN_FILE.test(file))
      .flatMap((file) => {
        const stats = statSync(join(this.path, file), { throwIfNoEntry: false });
        return stats ? { file, size: stats.size, used: stats.mtimeMs } : [];
      });
    let [total, freed] = [0, 0];
    for (const { file, size } of files.sort((one, other) => other.used - one.used)) {
      total += size;
      if (total < maxBytes) continue;
      rmSync(join(this.path, file), { force: true });
      freed += size;
    }
    return freed;
  }

  private fileOf(key: string): string {
    return join(this.path, `${key}.json.gz`);
  }
}
