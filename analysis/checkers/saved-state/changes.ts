/** Settings that are saved, changed and set back, and brackets that are opened and closed, for each handle. */
import type { SharedMap } from "../../base/shared-map";
import type { State } from "../../engine/state";
import { StateTable } from "../../engine/state-table";
import {
  conjure,
  isSavedSetting,
  isVolatile,
  UNKNOWN,
  variableIn,
  type SymbolicValue,
} from "../../engine/symbolic-values";
import type { Node } from "../../ir/cfg";
import type { Bracket, Setting, StateKind } from "../../models/types";

/** A setting that differs from what it was, or a bracket that is open. */
export interface Change {
  readonly kind: StateKind;
  /** The handle whose state it is; unknown for the thread's. */
  readonly subject: SymbolicValue;
  readonly node: Node;
  /** A setting's new value. */
  readonly value: SymbolicValue;
  /** How many times a bracket is open; negative if this function closed its caller's. */
  readonly depth: number;
  /** False for a setting whose former value the function did not save. */
  readonly isUndoable: boolean;
  readonly since: number;
}

/** Deeper nesting is not counted, so that a loop that only opens soon repeats a state. */
const MAX_DEPTH = 3;

/** A handle that is made anew each time it is asked for may well be the same one. */
function identityOf(subject: SymbolicValue): string {
  const isAnonymous = isVolatile(subject) || (subject.kind === "conjured" && subject.origin === "value");
  return isAnonymous ? UNKNOWN.key : subject.key;
}

function keyOf(id: string, subject: SymbolicValue): string {
  return `${id} ${identityOf(subject)}`;
}

const CHANGES = new StateTable<Change>({
  keyOf: ({ kind, subject }) => keyOf(kind.id, subject),
  distinguish: ({ kind, node, depth, isUndoable }) => (isUndoable ? `${kind.id}@${node.index}x${depth}` : undefined),
  mark: ({ node }) => `${node.index}`,
  followsCallees: true,
});

const SAVED = new StateTable<{ readonly id: string; readonly subject: SymbolicValue }>({
  keyOf: ({ id, subject }) => keyOf(id, subject),
});

/** The changing calls that the path has undone. */
const UNDONE = new StateTable<Node>({ keyOf: ({ index }) => `${index}`, mark: ({ index }) => `${index}` });

export function changesOn(state: State): SharedMap<Change> {
  return state.entries(CHANGES);
}

export function isCapturing(state: State): boolean {
  return changesOn(state).where(({ kind }) => kind.shape === "bracket" && kind.isCapture === true).length > 0;
}

export function undoneOn(state: State): Iterable<Node> {
  return state.entries(UNDONE).values();
}

/** Two parameters are two handles, and so are two that the function has made. */
function areDistinct(one: SymbolicValue, other: SymbolicValue): boolean {
  const isOneOfAKind = (subject: SymbolicValue): boolean =>
    variableIn(subject)?.role === "parameter" ||
    (subject.kind === "conjured" && subject.origin === "handle" && !subject.isAged);
  return one.key !== other.key && isOneOfAKind(one) && isOneOfAKind(other);
}

/**
 * The change that a call on this handle undoes. One handle often goes by two names, such as a parameter and a field,
 * so where none was changed under this name, it is the latest of the kind that may be the same.
 */
export function changeOf(state: State, kind: StateKind, subject: SymbolicValue = UNKNOWN): Change | undefined {
  const changes = changesOn(state);
  return (
    changes.get(keyOf(kind.id, subject)) ??
    changes.where((change) => change.kind === kind && !areDistinct(change.subject, subject)).at(-1)
  );
}

/** It is no longer this function's to undo. */
export function forgetChanges(state: State, test: (change: Change) => boolean): void {
  if (!state.tables[CHANGES.index]?.size) return;
  for (const change of changesOn(state).where(test)) state.remove(CHANGES, change);
}

export function noteSaved(state: State, id: string, subject: SymbolicValue): void {
  state.entries(SAVED).add(keyOf(id, subject), { id, subject });
}

export function isSaved(state: State, { id }: StateKind, subject: SymbolicValue): boolean {
  const mayBeSame = (other: SymbolicValue): boolean =>
    [subject, other].some((one) => identityOf(one) === UNKNOWN.key) || other.key === subject.key;
  return state.entries(SAVED).where((saved) => saved.id === id && mayBeSame(saved.subject)).length > 0;
}

export function savedValue(kind: Setting, node: Node): SymbolicValue {
  return conjure(node.index, "saved", "saved", { setting: kind.id });
}

export function save(state: State, kind: Setting, subject: SymbolicValue, node: Node): SymbolicValue {
  noteSaved(state, kind.id, subject);
  return savedValue(kind, node);
}

function undo(state: State, change: Change): void {
  state.remove(CHANGES, change);
  if (change.isUndoable) state.put(UNDONE, change.node);
}

/** Setting such a value brings back only what the change had made. One from an earlier round of a loop is older. */
function isSavedAfter(value: SymbolicValue, { node }: Change): boolean {
  return value.kind === "conjured" && value.site > node.index && !value.isAged;
}

export function set(state: State, kind: Setting, subject: SymbolicValue, value: SymbolicValue, node: Node): void {
  const isRestore = isSavedSetting(value, kind.id);
  const earlier = isRestore ? changeOf(state, kind, subject) : changesOn(state).get(keyOf(kind.id, subject));
  if (isRestore && !(earlier?.isUndoable && isSavedAfter(value, earlier))) return earlier && undo(state, earlier);
  const isUndoable = isSaved(state, kind, subject);
  state.put(
    CHANGES,
    earlier?.isUndoable
      ? { ...earlier, value }
      : { kind, subject, node, value, depth: 1, isUndoable, since: state.time },
  );
}

export function open(state: State, kind: Bracket, subject: SymbolicValue, node: Node): void {
  const closed = changeOf(state, kind, subject);
  if (closed && closed.depth < 0) return state.remove(CHANGES, closed);
  const earlier = changesOn(state).get(keyOf(kind.id, subject));
  state.put(
    CHANGES,
    earlier
      ? { ...earlier, depth: Math.min(earlier.depth + 1, MAX_DEPTH) }
      : { kind, subject, node, value: UNKNOWN, depth: 1, isUndoable: true, since: state.time },
  );
}

export function close(state: State, kind: Bracket, subject: SymbolicValue, node: Node): void {
  const earlier = changeOf(state, kind, subject);
  if (!earlier)
    state.put(CHANGES, { kind, subject, node, value: UNKNOWN, depth: -1, isUndoable: false, since: state.time });
  else if (earlier.depth === 1) undo(state, earlier);
  else if (earlier.depth > 1) state.put(CHANGES, { ...earlier, depth: earlier.depth - 1 });
}
