/** The changes that a function leaves in force, and how they become its caller's. */
import { flatMap } from "../../base/collections";
import type { CallSite } from "../../engine/call-site";
import type { AppliedOutcome, SummaryExit } from "../../engine/checker";
import type { State } from "../../engine/state";
import type { Outcome, SummaryEntry } from "../../engine/summary-types";
import { pointersIn, UNKNOWN } from "../../engine/symbolic-values";
import { LIBRARIES } from "../../models/libraries";
import type { StateKind } from "../../models/types";
import { changeOf, changesOn, close, forgetChanges, noteSaved, open, set, undoneOn } from "./changes";

export const NAME = "saved state";

const KINDS = new Map(LIBRARIES.flatMap(({ states = [] }) => states.map((kind) => [kind.id, kind])));

function kindOf({ kind }: SummaryEntry): StateKind {
  const known = KINDS.get(kind);
  if (!known) throw new Error(`A summary names the state "${kind}", which no model has`);
  return known;
}

export function changesIn({ entries }: Outcome): { readonly kind: StateKind; readonly closes: boolean }[] {
  return entries
    .filter(({ checker }) => checker === NAME)
    .map((entry) => ({ kind: kindOf(entry), closes: entry.effect === "closes" }));
}

export function lastingChanges(state: State, { exit, all }: SummaryExit): SummaryEntry[] {
  // What a callee leaves changed when it fails is its own fault, but a bracket that it has closed stays closed.
  const changes = changesOn(state).where(({ depth }) => exit === "success" || depth < 0);
  // So is a change that its other paths undo, and both are reported there.
  const undone = new Set(changes.length > 0 ? flatMap(all, (other) => [...undoneOn(other)]) : []);
  return changes
    .filter(({ node }) => !undone.has(node))
    .map(({ kind, subject, value, depth }) => ({
      checker: NAME,
      effect: depth > 0 ? "changes" : "closes",
      kind: kind.id,
      value,
      subject,
      steps: [],
    }));
}

export function applyChanges(state: State, { call, node }: CallSite, { entries, outputs }: AppliedOutcome): void {
  for (const output of [...outputs, ...entries.map(({ value }) => value)])
    for (const value of pointersIn(output))
      if (value.kind === "conjured" && value.setting !== undefined) noteSaved(state, value.setting, UNKNOWN);
  // A constructor's changes belong to its object, whose destructor undoes them.
  for (const { entry, value, subject = UNKNOWN } of call.role === "constructor" ? [] : entries) {
    const kind = kindOf(entry);
    const undone = call.role === "destructor" && changeOf(state, kind, subject);
    if (undone !== false) forgetChanges(state, (change) => change === undone);
    else if (kind.shape === "setting") set(state, kind, subject, value, node);
    else (entry.effect === "closes" ? close : open)(state, kind, subject, node);
  }
}
