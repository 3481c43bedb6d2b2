/** Judges, over all exits of a function, which changes of state are undone on some and not on others. */
import { listedFunction } from "../catalog/lookup";
import { isDoubtful } from "./doubt";
import type { Graph, Node } from "../flow/graph";
import type { ClassKnowledge } from "./examine";
import type { ChangeFacts, Exit } from "./function-facts";
import { clearestFirst } from "./exits";
import type { Change, State } from "./state";
import { stepsSince } from "./steps";

function touchesState(name: string): boolean {
  const api = listedFunction(name);
  return (api?.setting ?? api?.bracket) !== undefined;
}

export class ChangeLedger {
  private readonly open = new Map<Node, { change: Change; exits: Exit[] }>();
  /** For each changing call, the returns of the paths that undid it and succeeded. */
  private readonly undoneBefore = new Map<Node, Set<Node | undefined>>();

  constructor(private readonly ofClass: ClassKnowledge | undefined) {}

  exit(graph: Graph, state: State, by: Exit["by"], isError: boolean): void {
    for (const node of isError ? [] : state.undone) {
      this.undoneBefore.set(
        node,
        (this.undoneBefore.get(node) ?? new Set<Node | undefined>()).add(state.trail?.step.node),
      );
    }
    for (const change of state.changes.values()) {
      const exit = { by, isError, steps: stepsSince(state.trail, change.since) };
      if (!change.isUndoable || isDoubtful(graph, state.guesses, exit, touchesState)) continue;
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
    const { lessons, destructor } = this.ofClass;
    const undoes = destructor?.outcomes.flatMap(({ changes }) => changes) ?? [];
    return (
      [...lessons.settings.values()].some((setting) => setting === kind) ||
      undoes.some((undo) => undo.kind === kind && (kind.shape === "setting" || undo.depth < 0))
    );
  }
}
