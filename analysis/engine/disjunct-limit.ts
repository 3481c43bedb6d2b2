import { flatMap } from "../base/collections";
import type { State } from "./state";

function marksOf(state: State): string[] {
  const resources = [...state.resources.values()].map(
    ({ acquired, sawFailure, settledAt, mayEscapeAt }) =>
      `${acquired.id} ${state.hasFailed} ${settledAt?.index ?? `${sawFailure} ${mayEscapeAt.length > 0}`}`,
  );
  const changes = [...state.changes.values()].map(({ node }) => `${node.index} ${state.hasFailed}`);
  const nullStrings = flatMap([...state.bindings.values()], ({ value }) =>
    value.kind === "nullString" ? value.key : [],
  );
  const undone = state.undone.map(({ index }) => `undone ${index} ${state.hasFailed}`);
  return [`${state.hasFailed}`, ...undone, ...resources, ...changes, ...nullStrings];
}

/**
 * Every acquisition under a condition of its own, or under a check that carries on, doubles the states. Past the limit,
 * a state goes on only if something has happened to a resource in it that has in no other. Dropping a path can hide a
 * leak, but cannot invent one.
 */
export function limitDisjuncts(groups: Map<number, State[]>, limit: number): void {
  if (groups.size <= limit) return;
  const ranked = [...groups]
    .map(([key, [state]]) => ({ key, state: state as State }))
    .sort((one, other) => other.state.resources.size - one.state.resources.size);
  const covered = new Set<string>();
  ranked.forEach(({ key, state }, rank) => {
    const before = covered.size;
    for (const mark of marksOf(state)) covered.add(mark);
    const isExtreme = rank < limit / 4 || rank === ranked.length - 1;
    if (!isExtreme && covered.size === before) groups.delete(key);
  });
}

/** How many states that own different things a minimal execution keeps. One alone may well be on its way out. */
const FEW_DISJUNCTS = 3;

/** Keeps those in which nothing has failed and most was acquired, as they see most of the function. */
export function keepFewDisjuncts(groups: Map<number, State[]>): void {
  const worth = ([state]: readonly State[]): number => (!state || state.hasFailed ? -1 : state.resources.size);
  const ranked = [...groups].sort(([, one], [, other]) => worth(other) - worth(one));
  for (const [key] of ranked.slice(FEW_DISJUNCTS)) groups.delete(key);
}
