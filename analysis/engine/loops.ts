/** What the executor assumes of a loop, of which it follows only a few rounds. */
import { flatMap } from "../base/collections";
import type { Branch, Cfg, Node, Variable } from "../ir/cfg";
import { partsOf, valuesIn, variableIn } from "../ir/search";
import { evaluate, locate } from "./memory";
import type { State } from "./state";
import { conjure, isStatusValue, subjectOf, type SymbolicValue } from "./symbolic-values";

const fixedVariables = new WeakMap<Cfg, ReadonlySet<Variable>>();

/** The locals and parameters that keep their first value. */
function findFixedVariables({ nodes, parameters, lambdas }: Cfg): Set<Variable> {
  const given = new Set(parameters);
  const changed = new Set(flatMap(lambdas, ({ captures }) => [...captures]));
  for (const { instruction } of nodes) {
    if (instruction.kind === "assign" && instruction.target.kind === "variable") {
      const { variable } = instruction.target;
      (given.has(variable) ? changed : given).add(variable);
    }
    for (const value of valuesIn(instruction))
      if (value.kind === "address" && value.place.kind === "variable") changed.add(value.place.variable);
  }
  const isPlain = ({ role, isReference }: Variable): boolean =>
    (role === "local" || role === "parameter") && !isReference;
  return new Set([...given].filter((variable) => isPlain(variable) && !changed.has(variable)));
}

/**
 * The body of a loop may have changed what its test reads, in ways that the executor does not see. What is known of a
 * variable such as the bound in `i < n` stays, unless the loop could then never end.
 */
export function forgetTest(cfg: Cfg, state: State, node: Node, branch: Branch, condition: SymbolicValue): void {
  const fixed = fixedVariables.get(cfg) ?? findFixedVariables(cfg);
  fixedVariables.set(cfg, fixed);
  const isFixed = (variable: Variable | undefined): boolean => variable?.cfg === cfg && fixed.has(variable);
  const kept = flatMap(partsOf(branch.condition), (part) =>
    isFixed(variableIn(part)) ? evaluate(state, part).key : [],
  );
  const closesLoop = Math.min(branch.whenTrue.index, branch.whenFalse.index) <= node.index;
  const forget = (symbolic: SymbolicValue): void => {
    const isKept = kept.includes(symbolic.key) && !(closesLoop && symbolic.key === subjectOf(condition).key);
    if (isKept || isStatusValue(symbolic)) return;
    state.constraints.delete(symbolic.key);
    if (symbolic.kind === "operation") symbolic.operands.forEach(forget);
  };
  forget(condition);
}

/**
 * For a loop whose test would repeat it for ever. If that reads a flag outside the function's own variables, another
 * thread or a callee changes it, and so its value is forgotten.
 */
export function waitsForOthers(state: State, { condition }: Branch, node: Node): boolean {
  const flags = flatMap(partsOf(condition), (part) => (part.kind === "read" ? locate(state, part.place) : [])).filter(
    (location) => location.kind !== "variable" && state.bindings.get(location.key)?.value.kind === "constant",
  );
  flags.forEach((flag, at) => state.store(flag, conjure(node.index, `flag${at}`, "value")));
  return flags.length > 0;
}

/** The list that a loop goes through may be known for more rounds than are followed, and the path must still come out. */
export function walksKnownList(condition: SymbolicValue): boolean {
  const { kind } = subjectOf(condition);
  return kind === "address" || kind === "valueSet";
}
