/** What a call can do to a value: release it, keep it, read it as text. Checkers hear of it, and so does the summary. */
import { flatMap } from "../base/collections";
import type { Node } from "../ir/cfg";
import { symbolOf } from "../ir/symbol-names";
import type { Release } from "./checker";
import { truthOf } from "./constraints";
import type { Context } from "./context";
import { write } from "./memory";
import { enclosingBlock, ESCAPED, isCallers, isInert, reachableFrom } from "./reach";
import { effectOn, type State } from "./state";
import {
  address,
  canMatter,
  conjure,
  isPart,
  isThis,
  mentionsVariable,
  pointersIn,
  valueSet,
  variableIn,
  variableLocation,
  type Origin,
  type SymbolicValue,
} from "./symbolic-values";

const OBJECT_ORIGINS = new Set<Origin>(["object", "managed", "handle"]);

function noteEffect(context: Context, state: State, ...details: Parameters<typeof effectOn>): void {
  const [symbolic] = details;
  if (!context.forSummary || symbolic.kind !== "initial" || !isCallers(context, symbolic.location)) return;
  const effect = effectOn(...details);
  state.effects.add(effect.key, effect);
}

/** The position of the parameter that the node calls. */
function callbackAt({ cfg }: Context, { instruction }: Node): number | undefined {
  const called = instruction.kind === "call" && instruction.callee.kind === "value" && instruction.callee.value;
  const at = called ? cfg.parameters.findIndex(({ name }) => name === symbolOf(called)) : -1;
  return at < 0 ? undefined : at;
}

export function release(
  context: Context,
  state: State,
  symbolic: SymbolicValue,
  { fits, onlyIfItFits, node }: Omit<Release, "pointers">,
): void {
  const pointers = flatMap(pointersIn(symbolic), (pointer) => [pointer, ...enclosingBlock(state, pointer)]);
  for (const checker of context.listeners.release) checker.release(state, { pointers, fits, onlyIfItFits, node });
  for (const pointer of pointers) noteEffect(context, state, pointer, "released", { fits, onlyIfItFits });
}

export function tearDown(state: State, node: Node): void {
  state.isTornDown = true;
  for (const checker of state.listeners.tearDown) checker.tearDown(state, node);
}

/** Of what a lambda captures, only that escapes with it which its body releases, keeps or hands on. */
function concernedBy(context: Context, state: State, symbolic: SymbolicValue, node: Node): SymbolicValue[] {
  if (symbolic.kind !== "closure") return isPart(symbolic) ? [] : [symbolic];
  const outcomes = context.lambdaSummary(symbolic.cfg)?.outcomes;
  const given: SymbolicValue[] = [];
  for (const variable of symbolic.cfg.captures) {
    const location = variableLocation(variable);
    const isUsed = outcomes?.some(
      ({ effects, writes }) =>
        effects.some((effect) => effect.kind !== "read" && mentionsVariable(effect.symbolic, variable.id)) ||
        writes.some(({ value }) => mentionsVariable(value, variable.id)),
    );
    if (isUsed !== false) given.push(address(location));
    const isWritten = outcomes?.some(({ writes }) => writes.some((binding) => binding.location.key === location.key));
    if (isWritten && isUsed === false) write(state, [location], conjure(node.index, variable.id, "value"), node);
  }
  return given;
}

/** Gives the values, and all they reach, to code that the executor cannot follow. `surely` if that is known to keep them. */
export function escape(
  context: Context,
  state: State,
  symbolicValues: readonly SymbolicValue[],
  surely: boolean,
  node: Node,
): void {
  if (symbolicValues.every(isInert)) return;
  const isDirect = surely || !symbolicValues.some((symbolic) => symbolic.kind === "closure" || isPart(symbolic));
  const reached = reachableFrom(
    state,
    isDirect ? symbolicValues : flatMap(symbolicValues, (symbolic) => concernedBy(context, state, symbolic, node)),
  );
  for (const checker of context.listeners.escape) checker.escape(state, reached, surely, node);
  const objects: SymbolicValue[] = [];
  const callback = surely || !context.forSummary ? undefined : callbackAt(context, node);
  for (const symbolic of reached.values()) {
    if (canMatter(symbolic)) noteEffect(context, state, symbolic, surely ? "escaped" : "mayEscape", { callback });
    const isObject = symbolic.kind === "conjured" && OBJECT_ORIGINS.has(symbolic.origin);
    if (isObject || (surely && symbolic.kind === "address") || (isThis(symbolic) && context.cfg.role === "constructor"))
      objects.push(symbolic);
  }
  if (!surely) for (const object of objects) state.mayHaveEscaped.add(object.key, object);
  if (!surely || objects.length === 0) return;
  const earlier = state.bindings.get(ESCAPED.key)?.value;
  if (earlier && objects.every(({ key }) => pointersIn(earlier).some((member) => member.key === key))) return;
  state.store(ESCAPED, valueSet(earlier ? [earlier, ...objects] : objects));
}

/** The argument is used as a C string. */
export function readAsText(
  context: Context,
  state: State,
  symbolic: SymbolicValue,
  node: Node,
  argument: number,
): void {
  for (const checker of context.listeners.readText) checker.readText(context, symbolic, node, argument);
  if (variableIn(symbolic)?.type?.name[0] === "char" && !truthOf(state, symbolic))
    noteEffect(context, state, symbolic, "read");
}
