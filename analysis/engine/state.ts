import { SharedMap } from "../base/shared-map";
import type { Node, Value } from "../ir/cfg";
import type { Acquisition, ResourceKind, StateKind } from "../models/types";
import type { Location, SymbolicValue } from "./symbolic-values";
import type { Trace, TraceEvent } from "./trace";

/** One thing that one call in the function's text acquires. */
export interface Acquired {
  readonly id: string;
  readonly node: Node;
  readonly kind: ResourceKind;
  /** The catalog's row, even where a wrapper makes the call. */
  readonly call: Acquisition;
  /** The variable or field that receives it; may be empty. */
  readonly symbol: string;
  /** The argument that receives or names it; undefined for a result. */
  readonly argument: Value | undefined;
  /** `learnt`: the catalog does not know the call, but the destructor releases what it gives. */
  readonly through: "api" | "wrapper" | "inferred";
  /** A wrapper chose the field that holds it. */
  readonly isPlacedByCallee?: boolean;
  readonly inner?: readonly TraceEvent[];
}

/** A resource is a value, not a variable: whatever holds its handle is an alias. */
export interface Resource {
  readonly handle: SymbolicValue;
  readonly acquired: Acquired;
  /** `escaped`: something that the executor cannot follow owns it now. */
  readonly status: "held" | "released" | "escaped";
  /** Where it stopped being held. */
  readonly settledAt?: Node;
  /** The unresolved calls that it was given to, and that may keep it. */
  readonly mayEscapeAt: readonly Node[];
  /** A step has failed since it was acquired. */
  readonly sawFailure: boolean;
  /** The trail's length when it was acquired. */
  readonly since: number;
  readonly inElement?: boolean;
  readonly slot?: number;
  readonly overwrittenAt?: Node;
}

/** A setting that differs from what it was, or a bracket that is open. */
export interface Change {
  readonly kind: StateKind;
  readonly node: Node;
  /** A setting's new value, or the handle that a bracket is open on. */
  readonly value: SymbolicValue;
  /** How many times a bracket is open; negative if this function closed its caller's. */
  readonly depth: number;
  /** False for a setting whose former value the function did not save. */
  readonly isUndoable: boolean;
  readonly since: number;
}

/** What a function does to a value that its caller gave it. `read` is a use as a C string, with no test for null. */
export interface Effect {
  /** Equal for effects that say the same. */
  readonly key: string;
  readonly kind: "released" | "escaped" | "mayEscape" | "read";
  readonly symbolic: SymbolicValue;
  /** For `released`: the ids of the kinds that the release fits. */
  readonly fits?: readonly string[];
  /** For `mayEscape`: the position of the parameter that holds the function which it is lent to. */
  readonly callback?: number;
}

export function effectOn(
  symbolic: SymbolicValue,
  kind: Effect["kind"],
  fits?: Effect["fits"],
  callback?: number,
): Effect {
  return { key: `${kind} ${symbolic.key} ${fits?.[0] ?? callback ?? ""}`, kind, symbolic, fits, callback };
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

/** A branch on a number that the executor cannot work out. */
export interface Estimate {
  readonly node: Node;
  /** The function has counted or chosen it, as against computing it from what it was given. */
  readonly isOfOwnCount: boolean;
}

export function resourceKey({ handle, acquired }: Pick<Resource, "handle" | "acquired">): string {
  return acquired.call.via === "subject" ? `${handle.key}/${acquired.kind.id}` : handle.key;
}

/** All that is known at one point of one path, or of several merged ones. */
export class State {
  readonly bindings: SharedMap<Binding>;
  readonly constraints: SharedMap<Constraint>;
  readonly resources: SharedMap<Resource>;
  /** By the id of the state kind. */
  readonly changes: SharedMap<Change>;
  /** The settings whose value was saved. */
  saved: readonly string[];
  /** The changing calls that this path has undone. */
  undone: readonly Node[];
  readonly effects: SharedMap<Effect>;
  /** The local objects that unresolved code was given, and may keep. They do not tell states apart. */
  readonly lent: SharedMap<SymbolicValue>;
  trace: Trace | undefined;
  /** The keys of the values of which merging lost some knowledge. */
  readonly blurred: SharedMap<true>;
  /** Its branches on blurred values and unreadable tests since the last failure. No real run may go that way. */
  guesses: readonly Node[];
  estimates: readonly Estimate[];
  /** Set by an observer that needs some states kept apart: those with different labels are never merged. */
  label: string;
  hasFailed: boolean;
  isTornDown: boolean;
  /** Set from a `return` until the exit. */
  result: SymbolicValue | undefined;

  constructor(original?: State) {
    this.bindings = original?.bindings.copy() ?? SharedMap.empty();
    this.constraints = original?.constraints.copy() ?? SharedMap.empty();
    this.resources = original?.resources.copy() ?? SharedMap.empty();
    this.changes = original?.changes.copy() ?? SharedMap.empty();
    this.saved = original?.saved ?? [];
    this.undone = original?.undone ?? [];
    this.effects = original?.effects.copy() ?? SharedMap.empty();
    this.lent = original?.lent.copy() ?? SharedMap.empty();
    this.trace = original?.trace;
    this.blurred = original?.blurred.copy() ?? SharedMap.empty();
    this.guesses = original?.guesses ?? [];
    this.estimates = original?.estimates ?? [];
    this.label = original?.label ?? "";
    this.hasFailed = original?.hasFailed ?? false;
    this.isTornDown = original?.isTornDown ?? false;
    this.result = original?.result;
  }

  clone(): State {
    return new State(this);
  }

  /** Nothing that a fix reads has changed since one was cloned from the other. */
  isCloneOf(other: State): boolean {
    return (
      this.bindings.isCopyOf(other.bindings) &&
      this.constraints.isCopyOf(other.constraints) &&
      this.resources.isCopyOf(other.resources) &&
      this.changes.isCopyOf(other.changes) &&
      this.saved === other.saved &&
      this.undone === other.undone &&
      this.trace === other.trace &&
      this.isTornDown === other.isTornDown &&
      this.result === other.result
    );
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
    this.guesses = [];
    for (const resource of this.held()) if (!resource.sawFailure) this.update(resource, { sawFailure: true });
  }

  store(location: Location, value: SymbolicValue): void {
    this.bindings.set(location.key, { location, value, hash: undefined, locationHash: undefined });
  }

  learn(symbolic: SymbolicValue, truth: boolean): void {
    this.constraints.set(symbolic.key, { symbolic, truth, hash: undefined });
  }

  held(): Resource[] {
    return this.resources.size === 0 ? [] : this.resources.where(({ status }) => status === "held");
  }

  update(resource: Resource, change: Partial<Resource>): void {
    this.resources.set(resourceKey(resource), { ...resource, ...change });
  }

  addEffect(effect: Effect): void {
    this.effects.add(effect.key, effect);
  }
}
