/** A checker's share of the path state: entries by key, and the rules by which the executor keeps them up. */
import type { SharedMap } from "../base/shared-map";
import type { ConjuredSymbol, SymbolicValue } from "./symbolic-values";
import { mapConjured, mentionsRoundOf } from "./symbolic-values";

export interface TableRules<Entry> {
  keyOf(entry: Entry): string;
  /**
   * States in which this differs are never merged, which multiplies paths: give it only for what a report hangs on.
   * Undefined for an entry that keeps none apart.
   */
  distinguish?(entry: Entry): string | undefined;
  /** Past the disjunct limit, a state goes on only if one of its entries has a mark that no other state's has. */
  mark?(entry: Entry): string;
  /** Which entries a merged state has: those of `any` of its paths, as by default, or those that `all` have. */
  readonly merged?: "any" | "all";
  /** For two paths' entries with one key. The first stays by default. */
  join?(one: Entry, other: Entry): Entry;
  /** While it has an entry, it matters what each callee does and whether it can fail. */
  readonly followsCallees?: boolean;
}

/** An entry about one value. It is renamed with that value when a loop comes round. */
export interface ValueEntry {
  readonly handle: SymbolicValue;
  /** The constant index at which an array holds it. */
  readonly slot?: number;
}

/** For values that the function has made and must answer for. They are never null, and differ from all others. */
export interface Ownership<Entry> {
  /** While it is, no binding that holds the value is dropped, and states that hold it in other places stay apart. */
  isHeld(entry: Entry): boolean;
  /** Memory from `new` or `malloc`, whose objects may hold anything. What any other handle points to is plain data. */
  isOrdinaryMemory(entry: Entry): boolean;
}

/** All the tables that have been declared. A state keeps its entries at the same positions. */
export const TABLES: StateTable<object>[] = [];
export const VALUE_TABLES: ValueTable<ValueEntry>[] = [];
export const OWNING_TABLES: (ValueTable<ValueEntry> & { readonly ownership: Ownership<ValueEntry> })[] = [];

/** Declared once, at the top level of a checker's module. */
export class StateTable<Entry extends object> {
  readonly index = TABLES.push(this) - 1;

  constructor(readonly rules: TableRules<Entry>) {}

  /** Changes the first. */
  join(one: SharedMap<Entry>, other: SharedMap<Entry>): void {
    if (one.isCopyOf(other)) return;
    const { rules } = this;
    if (rules.merged === "all") for (const key of [...one.keys()]) if (!other.has(key)) one.delete(key);
    for (const [key, entry] of other) {
      const own = one.get(key);
      const joined = own === undefined ? rules.merged !== "all" && entry : own !== entry && rules.join?.(own, entry);
      if (joined && joined !== own) one.set(key, joined);
    }
  }
}

export class ValueTable<Entry extends ValueEntry> extends StateTable<Entry> {
  readonly ownership: Ownership<Entry> | undefined;

  /** Its entries are keyed by their values, unless the rules say otherwise. */
  constructor({ ownership, ...rules }: Partial<TableRules<Entry>> & { readonly ownership?: Ownership<Entry> } = {}) {
    super({ keyOf: ({ handle }) => handle.key, ...rules });
    this.ownership = ownership;
    VALUE_TABLES.push(this);
    if (ownership) OWNING_TABLES.push(this as (typeof OWNING_TABLES)[number]);
  }

  /** Of two rounds' entries that come to share a name, the later stays, unless the earlier one's value is still held. */
  age(entries: SharedMap<Entry>, site: number, older: (symbol: ConjuredSymbol) => SymbolicValue): void {
    for (const entry of entries.where(({ handle }) => mentionsRoundOf(handle, site))) {
      entries.delete(this.rules.keyOf(entry));
      const aged = { ...entry, handle: mapConjured(entry.handle, older) };
      const key = this.rules.keyOf(aged);
      const earlier = entries.get(key);
      if (!earlier || !this.ownership?.isHeld(earlier)) entries.set(key, aged);
    }
  }
}
