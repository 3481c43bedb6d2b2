import { assume, operate } from "./constraints";
import type { State } from "./state";
import { ZERO, type Location, type SymbolicValue } from "./symbolic-values";

/**
 * In `chosen = -1; … chosen = id;` the negative number stands for "none", and what replaces it is not negative. The
 * result of a call is left open, as -1 is often how that tells of a failure.
 */
export function replaceSentinel(state: State, [location]: readonly Location[], value: SymbolicValue): void {
  const before = location && state.bindings.get(location.key)?.value;
  if (before?.kind !== "constant" || before.value >= 0 || value.kind !== "initial") return;
  state.constrain(operate("==", [value, before]), false);
  assume(state, operate("<", [value, ZERO]), false);
}
