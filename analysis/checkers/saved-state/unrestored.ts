/** Judges, over all exits of a function, which changes of state are undone on some and not on others. */
import type { Ending } from "../../engine/checker";
import type { ClassSummary, Context } from "../../engine/context";
import { clearestFirst, type Exit } from "../../engine/exits";
import { eventsSince } from "../../engine/trace";
import { restsOnUnknownBranch } from "../../engine/undecided-branches";
import type { Node } from "../../ir/cfg";
import { listedFunction } from "../../models/lookup";
import { changesOn, undoneOn, type Change } from "./changes";
import { changesIn } from "./summaries";
import { settingsSavedInVain } from "./unread";

export interface ChangeFacts {
  readonly change: Change;
  /** The exits that leave it in force although they should not, the clearest first. */
  readonly exits: readonly Exit[];
  /** Only the destructor undoes it. */
  readonly isUndoneByDestructor: boolean;
}

function touchesState(name: string): boolean {
  const api = listedFunction(name);
  return (api?.setting ?? api?.bracket) !== undefined;
}

function destructorUndoes({ inferredModel, destructor }: ClassSummary, { kind }: Change): boolean {
  const undoes = destructor?.outcomes.flatMap(changesIn) ?? [];
  return (
    [...inferredModel.settings.values()].some((setting) => setting === kind) ||
    undoes.some((undo) => undo.kind === kind && (kind.shape === "setting" || undo.closes))
  );
}

export function findUnrestored({ cfg, ofClass }: Context, endings: readonly Ending[]): ChangeFacts[] {
  const open = new Map<Node, { change: Change; exits: Exit[] }>();
  /** For each changing call, the returns of the paths that undid it and succeeded. */
  const undoneBefore = new Map<Node, Set<Node | undefined>>();
  for (const { state, by, isError } of endings) {
    for (const node of isError ? [] : undoneOn(state))
      undoneBefore.set(node, (undoneBefore.get(node) ?? new Set<Node | undefined>()).add(state.trace?.step.node));
    for (const change of changesOn(state).values()) {
      const exit = { by, isError, steps: eventsSince(state.trace, change.since) };
      if (!change.isUndoable || restsOnUnknownBranch(cfg, state.undecided, exit, touchesState)) continue;
      if (!open.get(change.node)?.exits.push(exit)) open.set(change.node, { change, exits: [exit] });
    }
  }
  return [...open.values()].flatMap(({ change, exits }) => {
    const returns = undoneBefore.get(change.node);
    const isUndoneByDestructor = !returns && ofClass !== undefined && destructorUndoes(ofClass, change);
    const isNeverUndone = !returns && !isUndoneByDestructor && settingsSavedInVain(cfg).includes(change.kind);
    // Leaving by the same return as a path that restores, with no failure, is a choice: `if (restore) …`.
    const isFault = ({ by, isError, steps }: Exit): boolean =>
      returns
        ? isError || !returns.has(steps.at(-1)?.node) || steps.some(({ kind }) => kind === "fails")
        : isNeverUndone || (isUndoneByDestructor && by === "throw");
    const faulty = clearestFirst(exits.filter(isFault));
    return faulty.length > 0 ? { change, exits: faulty, isUndoneByDestructor } : [];
  });
}
