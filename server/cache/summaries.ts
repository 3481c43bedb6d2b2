/** The summaries of callees, as they pass between a scan's threads and the cache. */
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { StoredSummary, SummaryStore } from "../../analysis/index/summary-store";
import { encodeLookups } from "./lookup-set";

/** Compressed JSON in base64, by the summary's key. */
export type PackedSummaries = readonly (readonly [key: string, packed: string])[];

export interface CachedSummary {
  /** From `encodeLookups`. */
  readonly lookups: string;
  /** Undefined once an edit has moved its spans. What was computed from it still holds. */
  readonly packed: string | undefined;
  /** The files in which its spans lie. */
  readonly paths: readonly string[];
}

export type CachedSummaries = Iterable<readonly [key: string, summary: CachedSummary]>;

export function packedIn(summaries: CachedSummaries): PackedSummaries {
  return [...summaries].flatMap(([key, { packed }]) => (packed === undefined ? [] : [[key, packed]]));
}

const SPAN_PATH = /"path":("(?:[^"\\]|\\.)*")/g;

function pathsIn(json: string): string[] {
  const quoted = new Set(Array.from(json.matchAll(SPAN_PATH), ([, path = ""]) => path));
  return Array.from(quoted, (path) => JSON.parse(path) as string);
}

function pack(value: unknown): Omit<CachedSummary, "lookups"> {
  const json = JSON.stringify({ value });
  return { packed: deflateRawSync(json, { level: 1 }).toString("base64"), paths: pathsIn(json) };
}

function unpack(packed: string): StoredSummary {
  const json = inflateRawSync(Buffer.from(packed, "base64")).toString();
  return { value: (JSON.parse(json) as { value: unknown }).value, paths: pathsIn(json) };
}

/** One thread's summaries: those that it was given, and its own. */
export class ScanSummaries implements SummaryStore {
  /** Gives those that other threads have made since it was last called. */
  receive: (() => PackedSummaries) | undefined;
  private readonly known = new Map<string, string>();
  /** Equal summaries are one object, so that the executions of their callers can be reused. */
  private readonly unpacked = new Map<string, StoredSummary>();
  private readonly packings = new Map<unknown, ReturnType<typeof pack>>();
  private added: [string, CachedSummary][] = [];
  private lookups = new Set<string>();

  include(summaries: PackedSummaries): void {
    for (const [key, packed] of summaries) this.known.set(key, packed);
  }

  get(key: string): StoredSummary | undefined {
    if (!this.known.has(key)) this.include(this.receive?.() ?? []);
    const packed = this.known.get(key);
    if (packed === undefined) return undefined;
    if (!this.unpacked.has(packed)) this.unpacked.set(packed, unpack(packed));
    return this.unpacked.get(packed);
  }

  add(key: string, value: unknown, lookups: ReadonlySet<string>): void {
    const packing = this.packings.get(value) ?? pack(value);
    this.packings.set(value, packing);
    this.added.push([key, { ...packing, lookups: encodeLookups(lookups) }]);
    this.include(packedIn(this.added.slice(-1)));
    for (const lookup of lookups) this.lookups.add(lookup);
  }

  /** This thread's own since the last call, and all that they rest on. */
  takeAdded(): { summaries: CachedSummaries; lookups: ReadonlySet<string> } {
    const { added, lookups } = this;
    [this.added, this.lookups] = [[], new Set()];
    return { summaries: added, lookups };
  }

  /** For when the analysis has forgotten them too. They stay in their packed form. */
  forgetObjects(): void {
    this.unpacked.clear();
    this.packings.clear();
  }
}
