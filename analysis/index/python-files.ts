import type { Dependencies, Table } from "../base/memo";

/** `util` for both `a/util.py` and `a/util/__init__.py`. */
export function moduleName(path: string): string {
  return /([^/]*?)(?:\/__init__)?(?:\.py)?$/.exec(path)?.[1] ?? "";
}

/** The lookup of all Python files. */
const EVERY_MODULE = "*.py";

/** The lookups whose answers change when a Python file comes or goes. */
export function lookupsOfModule(path: string): string[] {
  return [moduleName(path), EVERY_MODULE];
}

/** The project's Python files by the last name of their module. None of them is read for this. */
export class PythonFiles {
  readonly named: Table<string, readonly string[]>;
  private readonly listing: Table<string, readonly string[]>;
  private byName: Map<string, string[]> | undefined;

  constructor(
    private readonly list: () => readonly string[],
    dependencies: Dependencies,
  ) {
    this.named = dependencies.lookupTable((name) => this.whole().get(name) ?? []);
    this.listing = dependencies.lookupTable(() => [...this.whole().values()].flat());
  }

  all(): readonly string[] {
    return this.listing.get(EVERY_MODULE);
  }

  fileChanged(path: string): void {
    const name = moduleName(path);
    if (!this.byName || (this.byName.get(name)?.includes(path) ?? false) === this.list().includes(path)) return;
    this.byName = undefined;
    this.named.invalidate(name);
    this.listing.invalidate(EVERY_MODULE);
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
