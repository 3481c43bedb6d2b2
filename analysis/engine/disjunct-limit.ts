import type { State } from "./state";
import { TABLES } from "./state-table";

function marksOf(state: State): string[] {
  const marks = [`${state.hasFailed}`];
  for (const { index, rules } of TABLES)
    for (const entry of (rules.mark && state.tables[index]?.values()) ?? [])
      marks.push(`${index} ${rules.mark?.(entry)} ${state.hasFailed}`);
  for (const { value } of state.bindings.values()) if (value.kind === "null") marks.push(value.key);
  return marks;
}

/**
 * Every acquisition under a condition of its own, or under a check that carries on, doubles the states. Past the limit,
 * a state goes on only if something has happened in it that has in no other. Dropping a path can hide a
 * leak, but cannot invent one.
 */
export function limitDisjuncts(groups: Map<number, State[]>, limit: number): void {
  if (groups.size <= limit) return;
  const ranked = [...groups]
    .map(([key, [state]]) => ({ key, state: state as State }))
    .sort((one, other) => other.state.ownedCount - one.state.ownedCount);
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
  const worth = ([state]: readonly State[]): number => (!state || state.hasFailed ? -1 : state.ownedCount);
  const ranked = [...groups].sort(([, one], [, other]) => worth(other) - worth(one));
  for (const [key] of ranked.slice(FEW_DISJUNCTS)) groups.delete(key);
}
