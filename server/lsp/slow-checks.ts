/** A check that takes longer is slow. While checks are slow, the next waits for as long a pause in typing. */
export const PAUSE_MILLISECONDS = 250;
/** One alone says little: it is mostly the key that changed what a function does to its callers. */
const SLOW_IN_A_ROW = 2;

/** Counts for each open document, as an edit checks them all, and the quick ones must not hide a slow one. */
export class SlowChecks {
  private readonly inARow = new Map<string, number>();

  record(uri: string, milliseconds: number): void {
    this.inARow.set(uri, milliseconds > PAUSE_MILLISECONDS ? (this.inARow.get(uri) ?? 0) + 1 : 0);
  }

  forget(uri: string): void {
    this.inARow.delete(uri);
  }

  /** `uris`: the documents that are about to be checked. */
  callForPause(uris: readonly string[]): boolean {
    return uris.some((uri) => (this.inARow.get(uri) ?? 0) >= SLOW_IN_A_ROW);
  }
}
