/** Judges, over all exits of a function, which changes of state are undone on some and not on others. */
import type { InferredModel } from "../../engine/context";
import { clearestFirst } from "../../engine/exits";
import type { ChangeFacts, Exit } from "../../engine/function-facts";
import type { Change, State } from "../../engine/state";
import type { Summary } from "../../engine/summary-types";
import { eventsSince } from "../../engine/trace";
import { isDoubtful } from "../../engine/undecided-branches";
import type { Cfg, Node } from "../../ir/cfg";
import { listedFunction } from "../../models/lookup";

function touchesState(name: string): boolean {
  const api = listedFunction(name);
  return (api?.setting ?? api?.bracket) !== undefined;
}

export class ChangeLedger {
  private readonly open = new Map<Node, { change: Change; exits: Exit[] }>();
  /** For each changing call, the returns of the paths that undid it and succeeded. */
  private readonly undoneBefore = new Map<Node, Set<Node | undefined>>();

  constructor(private readonly ofClass: ClassSummary | undefined) {}

  exit(cfg: Cfg, state: State, by: Exit["by"], isError: boolean): void {
    for (const node of isError ? [] : state.undone) {
      this.undoneBefore.set(
        node,
        (this.undoneBefore.get(node) ?? new Set<Node | undefined>()).add(state.trace?.step.node),
      );
    }
    for (const change of state.changes.values()) {
      const exit = { by, isError, steps: eventsSince(state.trace, change.since) };
      if (!change.isUndoable || isDoubtful(cfg, state.guesses, exit, touchesState)) continue;
      const entry = this.open.get(change.node) ?? { change, exits: [] };
      entry.exits.push(exit);
      this.open.set(change.node, entry);
    }
  }

  facts(): ChangeFacts[] {
    return [...this.open.values()].flatMap(({ change, exits }) => {
      const returns = this.undoneBefore.get(change.node);
      const isUndoneByDestructor = !returns && this.destructorUndoes(change);
      // Leaving by the same return as a path that restores, with no failure, is a choice: `if (restore) …`.
      const isFault = ({ by, isError, steps }: Exit): boolean =>
        returns
          ? isError || !returns.has(steps.at(-1)?.node) || steps.some(({ kind }) => kind === "fails")
          : isUndoneByDestructor && by === "throw";
      const faulty = clearestFirst(exits.filter(isFault));
      return faulty.length > 0 ? { change, exits: faulty, isUndoneByDestructor } : [];
    });
  }

  private destructorUndoes({ kind }: Change): boolean {
    if (!this.ofClass) return false;
    const { inferredModel, destructor } = this.ofClass;
    const undoes = destructor?.outcomes.flatMap(({ changes }) => changes) ?? [];
    return (
      [...inferredModel.settings.values()].some((setting) => setting === kind) ||
      undoes.some((undo) => undo.kind === kind && (kind.shape === "setting" || undo.depth < 0))
    );
  }
}

export interface ClassSummary {
  readonly inferredModel: InferredModel;
  readonly destructor: Summary | undefined;
}
