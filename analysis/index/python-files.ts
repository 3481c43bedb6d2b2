import type { Dependencies, Table } from "../base/memo";

/** `util` for both `a/util.py` and `a/util/__init__.py`. */
export function moduleName(path: string): string {
  return /([^/]*?)(?:\/__init__)?(?:\.py)?$/.exec(path)?.[1] ?? "";
}

/** The project's Python files by the last name of their module. None of them is read for this. */
export class PythonFiles {
  readonly named: Table<string, readonly string[]>;
  private readonly listing: Table<undefined, readonly string[]>;
  private byName: Map<string, string[]> | undefined;

  constructor(
    private readonly list: () => readonly string[],
    dependencies: Dependencies,
  ) {
    this.named = dependencies.table((name) => this.whole().get(name) ?? []);
    this.listing = dependencies.table(() => [...this.whole().values()].flat());
  }

  all(): readonly string[] {
    return this.listing.get(undefined);
  }

  fileChanged(path: string): void {
    const name = moduleName(path);
    if (!this.byName || (this.byName.get(name)?.includes(path) ?? false) === this.list().includes(path)) return;
    this.byName = undefined;
    this.named.invalidate(name);
    this.listing.invalidate(undefined);
    this.whole();
  }

  private whole(): Map<string, string[]> {
    if (this.byName) return this.byName;
    this.byName = new Map();
    for (const path of this.list().toSorted()) {
      const name = moduleName(path);
      if (!this.byName.get(name)?.push(path)) this.byName.set(name, [path]);
    }
    return this.byName;
  }
}
