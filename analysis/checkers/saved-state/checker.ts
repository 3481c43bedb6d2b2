/** Follows the device, context, stream, capture and other state that a function changes and must set back. */
import { newSetting } from "../../engine/api-call";
import { onlyPrints } from "../../engine/call";
import { argumentOf, type CallSite } from "../../engine/call-site";
import type { Checker } from "../../engine/checker";
import { pointeesOf, write } from "../../engine/memory";
import type { State } from "../../engine/state";
import { canMatter, conjure, isSavedSetting, type SymbolicValue } from "../../engine/symbolic-values";
import type { ApiFunction } from "../../models/lookup";
import { isUndoName } from "../../models/naming";
import { MARKERS } from "../../syntax/markers";
import { changesOn, close, forgetChanges, open, save, savedValue, set, type Change } from "./changes";
import { mayUndo } from "./interests";
import { applyChanges, changesIn, lastingChanges, NAME } from "./summaries";
import { findUnrestored, type ChangeFacts } from "./unrestored";

export const savedState: Checker<ChangeFacts> = {
  name: NAME,
  isInterested: mayUndo,

  postCall(state, site, outcome) {
    const { callee } = site.call;
    if (callee.kind !== "api") return;
    const { bracket, setting } = callee.api;
    if (bracket && outcome === "ok")
      (bracket.role === "open" ? open : close)(state, bracket.kind, argumentOf(site, bracket.kind.subject), site.node);
    if (setting && outcome === "ok") useSetting(state, site, callee.api, setting);
    // Code that carries on after a failure, and sets the value back later, has done what it could.
    if (setting?.role === "get" && outcome === "failed")
      write(
        state,
        pointeesOf(argumentOf(site, setting.argument), false),
        savedValue(setting.kind, site.node),
        site.node,
      );
  },

  unresolvedCall(state, { context, call, symbolicValues }) {
    if (changesOn(state).size === 0) return;
    // Included text may undo any change, and a lambda that is handed over those of the kinds that it makes.
    if (call.name === MARKERS.included) forgetChanges(state, () => true);
    for (const symbolic of symbolicValues) {
      const outcomes = symbolic.kind === "closure" ? context.lambdaSummary(symbolic.cfg)?.outcomes : undefined;
      for (const made of outcomes?.flatMap(changesIn) ?? []) forgetChanges(state, ({ kind }) => kind === made.kind);
    }
    if (state.hasFailed && !onlyPrints(call) && isUndoName(call.name))
      forgetChanges(state, (change) => symbolicValues.some((symbolic) => servesToUndo(symbolic, change)));
  },

  assume(state, value, truth) {
    // `if (previous) restore(previous)`: where there was none, the code chooses to leave its own.
    if (!truth && value.kind === "conjured") forgetChanges(state, ({ kind }) => kind.id === value.setting);
    if (!truth || value.kind !== "operation" || value.operator !== "==") return;
    // `if (previous != device) restore(previous)`: where the two are equal, nothing was changed.
    const { operands } = value;
    forgetChanges(state, ({ kind, value: changedTo }) =>
      operands.some(
        (saved, at) =>
          saved.kind === "conjured" && saved.setting === kind.id && operands[1 - at]?.key === changedTo.key,
      ),
    );
  },

  // Destroying a stream ends its capture.
  release: (state, { pointers }) =>
    forgetChanges(
      state,
      ({ kind, subject }) => kind.shape === "bracket" && pointers.some(({ key }) => key === subject.key),
    ),
  tearDown: (state) => forgetChanges(state, () => true),
  summarize: lastingChanges,
  apply: applyChanges,
  endFunction: findUnrestored,
};

function useSetting(
  state: State,
  site: CallSite,
  api: ApiFunction,
  { kind, role, argument }: NonNullable<ApiFunction["setting"]>,
): void {
  const { node } = site;
  const subject = argumentOf(site, kind.subject);
  const value = newSetting(state, site, api);
  if (role !== "set") {
    const isRestore = role === "exchange" && isSavedSetting(value, kind.id);
    const former = isRestore ? conjure(node.index, "out", "value") : save(state, kind, subject, node);
    write(state, pointeesOf(argumentOf(site, argument), false), former, node);
  }
  if (role !== "get") set(state, kind, subject, value, node);
}

/** It is the saved value, or the subject of the open bracket. */
function servesToUndo(symbolic: SymbolicValue, { kind, subject }: Change): boolean {
  return kind.shape === "setting"
    ? isSavedSetting(symbolic, kind.id)
    : symbolic.key === subject.key && canMatter(symbolic);
}
