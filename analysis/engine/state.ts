import { SharedMap } from "../base/shared-map";
import type { Listeners } from "./checker";
import { OWNING_TABLES, TABLES, type StateTable, type ValueEntry } from "./state-table";
import type { Location, SymbolicValue } from "./symbolic-values";
import type { Trace, TraceEvent } from "./trace";
import type { UndecidedBranch } from "./undecided-branches";

/** What a function does to a value that its caller gave it. `read` is a use as a C string, with no test for null. */
export interface Effect {
  /** Equal for effects that say the same. */
  readonly key: string;
  readonly kind: "released" | "escaped" | "mayEscape" | "read";
  readonly symbolic: SymbolicValue;
  /** For `released`, as in `Release`. */
  readonly fits?: readonly string[];
  readonly onlyIfItFits?: boolean;
  /** For `mayEscape`: the position of the parameter that holds the function which it is given to. */
  readonly callback?: number;
}

export function effectOn(
  symbolic: SymbolicValue,
  kind: Effect["kind"],
  { fits, onlyIfItFits, callback }: Pick<Effect, "fits" | "onlyIfItFits" | "callback"> = {},
): Effect {
  const key = `${kind} ${symbolic.key} ${onlyIfItFits || (fits?.[0] ?? callback ?? "")}`;
  return { key, kind, symbolic, fits, onlyIfItFits, callback };
}

export interface Binding {
  readonly location: Location;
  readonly value: SymbolicValue;
  /** Filled in by `fingerprints.ts`. */
  hash?: number;
  locationHash?: number;
}

export interface Constraint {
  readonly symbolic: SymbolicValue;
  readonly truth: boolean;
  /** Filled in by `fingerprints.ts`. */
  hash?: number;
}

/** All that is known at one point of one path, or of several merged ones. */
export class State {
  readonly bindings: SharedMap<Binding>;
  readonly constraints: SharedMap<Constraint>;
  readonly effects: SharedMap<Effect>;
  /** The local objects that unresolved code was given, and may keep. They do not tell states apart. */
  readonly mayHaveEscaped: SharedMap<SymbolicValue>;
  /** The keys of the values of which merging lost some knowledge. */
  readonly forgotten: SharedMap<true>;
  /** The checkers' entries, by the index of their table. Absent while it is empty. */
  readonly tables: (SharedMap<object> | undefined)[];
  trace: Trace | undefined;
  undecided: readonly UndecidedBranch[];
  hasFailed: boolean;
  isTornDown: boolean;
  /** Set from a `return` until the exit. */
  result: SymbolicValue | undefined;

  constructor(
    readonly listeners: Listeners,
    original?: State,
  ) {
    this.bindings = original?.bindings.copy() ?? SharedMap.empty();
    this.constraints = original?.constraints.copy() ?? SharedMap.empty();
    this.effects = original?.effects.copy() ?? SharedMap.empty();
    this.mayHaveEscaped = original?.mayHaveEscaped.copy() ?? SharedMap.empty();
    this.forgotten = original?.forgotten.copy() ?? SharedMap.empty();
    this.tables = original ? original.tables.map(copyUnlessEmpty) : TABLES.map(() => undefined);
    this.trace = original?.trace;
    this.undecided = original?.undecided ?? [];
    this.hasFailed = original?.hasFailed ?? false;
    this.isTornDown = original?.isTornDown ?? false;
    this.result = original?.result;
  }

  clone(): State {
    return new State(this.listeners, this);
  }

  /** Nothing that a fix reads has changed since one was cloned from the other. */
  isCloneOf(other: State): boolean {
    return (
      this.bindings.isCopyOf(other.bindings) &&
      this.constraints.isCopyOf(other.constraints) &&
      this.tables.every((own, at) => {
        const others = other.tables[at];
        return own?.size && others ? own.isCopyOf(others) : !own?.size && !others?.size;
      }) &&
      this.trace === other.trace &&
      this.isTornDown === other.isTornDown &&
      this.result === other.result
    );
  }

  entries<Entry extends object>(table: StateTable<Entry>): SharedMap<Entry> {
    return (this.tables[table.index] ??= SharedMap.empty()) as SharedMap<Entry>;
  }

  put<Entry extends object>(table: StateTable<Entry>, entry: Entry): void {
    this.entries(table).set(table.rules.keyOf(entry), entry);
  }

  remove<Entry extends object>(table: StateTable<Entry>, entry: Entry): void {
    this.entries(table).delete(table.rules.keyOf(entry));
  }

  /** How many values the function has had to answer for on this path, held or not. */
  get ownedCount(): number {
    let count = 0;
    for (const { index } of OWNING_TABLES) count += this.tables[index]?.size ?? 0;
    return count;
  }

  /** The entry of such a value. */
  owned({ key }: SymbolicValue): ValueEntry | undefined {
    for (const { index } of OWNING_TABLES) {
      const entry = this.tables[index]?.get(key);
      if (entry) return entry as ValueEntry;
    }
    return undefined;
  }

  isHeld(value: SymbolicValue): boolean {
    return this.ownedAs(value, "isHeld");
  }

  isOrdinaryMemory(value: SymbolicValue): boolean {
    return this.ownedAs(value, "isOrdinaryMemory");
  }

  private ownedAs({ key }: SymbolicValue, question: "isHeld" | "isOrdinaryMemory"): boolean {
    for (const { index, ownership } of OWNING_TABLES) {
      const entry = this.tables[index]?.get(key);
      if (entry) return ownership[question](entry as ValueEntry);
    }
    return false;
  }

  get followsCallees(): boolean {
    return TABLES.some(({ index, rules }) => rules.followsCallees && this.tables[index]?.size);
  }

  get time(): number {
    return this.trace?.length ?? 0;
  }

  record(step: TraceEvent): void {
    this.trace = { step, before: this.trace, length: this.time + 1 };
  }

  fail(step: TraceEvent): void {
    this.record(step);
    this.hasFailed = true;
    // A failure explains the way that the path takes from here on, whatever was unknown before.
    if (this.undecided.length > 0) this.undecided = this.undecided.filter(({ reason }) => reason !== "unknown");
    for (const checker of this.listeners.fail) checker.fail(this);
  }

  store(location: Location, value: SymbolicValue): void {
    this.bindings.set(location.key, { location, value, hash: undefined, locationHash: undefined });
  }

  constrain(symbolic: SymbolicValue, truth: boolean): void {
    this.constraints.set(symbolic.key, { symbolic, truth, hash: undefined });
  }
}

function copyUnlessEmpty(entries: SharedMap<object> | undefined): SharedMap<object> | undefined {
  return entries?.size ? entries.copy() : undefined;
}
