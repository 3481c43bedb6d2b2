export interface StoredSummary {
  readonly value: unknown;
  /** The files in which its spans lie. */
  readonly paths: readonly string[];
}

/**
 * Keeps what is known of callees beyond one project: for a scan's other threads, and for the next scan. A key is also a
 * lookup, and stands for all those that its value rests on.
 */
export interface SummaryStore {
  get(key: string): StoredSummary | undefined;
  /** The value is plain data. */
  add(key: string, value: unknown, lookups: ReadonlySet<string>): void;
}
