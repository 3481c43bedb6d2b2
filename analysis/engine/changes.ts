/** Settings that are saved, changed and set back, and brackets that are opened and closed. */
import type { Node } from "../ir/cfg";
import type { Bracket, Setting } from "../models/types";
import type { Change, State } from "./state";
import { canMatter, conjure, membersOf, type SymbolicValue } from "./symbolic-values";

/** Deeper nesting is not counted, so that a loop that only opens soon repeats a state. */
const MAX_DEPTH = 3;

export function noteSaved(state: State, id: string): void {
  if (!state.saved.includes(id)) state.saved = [...state.saved, id];
}

export function savedValue(kind: Setting, node: Node): SymbolicValue {
  return conjure(node.index, "saved", "saved", { setting: kind.id });
}

export function save(state: State, kind: Setting, node: Node): SymbolicValue {
  noteSaved(state, kind.id);
  return savedValue(kind, node);
}

export function isSavedValue(kind: Setting, value: SymbolicValue): boolean {
  return membersOf(value).some((member) => member.kind === "conjured" && member.setting === kind.id);
}

function undo(state: State, id: string): void {
  const change = state.changes.get(id);
  state.changes.delete(id);
  if (change?.isUndoable && !state.undone.includes(change.node)) state.undone = [...state.undone, change.node];
}

/** Setting such a value brings back only what the change had made. One from an earlier round of a loop is older. */
function isSavedAfter(value: SymbolicValue, { node }: Change): boolean {
  return value.kind === "conjured" && value.site > node.index && !value.key.includes("~");
}

export function set(state: State, kind: Setting, value: SymbolicValue, node: Node): void {
  const earlier = state.changes.get(kind.id);
  if (isSavedValue(kind, value) && !(earlier?.isUndoable && isSavedAfter(value, earlier))) return undo(state, kind.id);
  const isUndoable = state.saved.includes(kind.id);
  state.changes.set(
    kind.id,
    earlier?.isUndoable ? { ...earlier, value } : { kind, node, value, depth: 1, isUndoable, since: state.time },
  );
}

/** An unresolved function that is given the saved value, or the subject of an open bracket, may undo the change. */
export function leaveToCallee(state: State, symbolicValues: readonly SymbolicValue[]): void {
  for (const [id, { kind, value }] of state.changes) {
    const isGiven = (symbolic: SymbolicValue): boolean =>
      kind.shape === "setting" ? isSavedValue(kind, symbolic) : symbolic.key === value.key && canMatter(symbolic);
    if (symbolicValues.some(isGiven)) state.changes.delete(id);
  }
}

export function open(state: State, kind: Bracket, subject: SymbolicValue, node: Node): void {
  const earlier = state.changes.get(kind.id);
  if (!earlier)
    state.changes.set(kind.id, { kind, node, value: subject, depth: 1, isUndoable: true, since: state.time });
  else if (earlier.depth < 0) state.changes.delete(kind.id);
  else state.changes.set(kind.id, { ...earlier, depth: Math.min(earlier.depth + 1, MAX_DEPTH) });
}

export function close(state: State, kind: Bracket, subject: SymbolicValue, node: Node): void {
  const earlier = state.changes.get(kind.id);
  if (!earlier)
    state.changes.set(kind.id, { kind, node, value: subject, depth: -1, isUndoable: false, since: state.time });
  else if (earlier.depth === 1) undo(state, kind.id);
  else if (earlier.depth > 1) state.changes.set(kind.id, { ...earlier, depth: earlier.depth - 1 });
}
