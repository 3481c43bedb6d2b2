/** What can happen to a resource: it is acquired, released, kept by another, or lent. */
import { flatMap } from "../base/collections";
import type { Node, Value } from "../ir/cfg";
import { truthOf } from "./constraints";
import type { Context } from "./context";
import { write } from "./memory";
import { enclosingBlock, ESCAPED, isCallers, isInert, reachableFrom } from "./reach";
import { effectOn, resourceKey, type Acquired, type Resource, type State } from "./state";
import {
  address,
  canMatter,
  conjure,
  globalLocation,
  isCallResult,
  isInObject,
  isPart,
  pointersIn,
  valueSet,
  variableLocation,
  type Origin,
  type SymbolicValue,
} from "./symbolic-values";

const OBJECT_ORIGINS = new Set<Origin>(["object", "managed", "handle"]);

export function isTracked(context: Context, node: Node): boolean {
  return !context.focus || context.focus === node;
}

export function acquire(
  context: Context,
  state: State,
  handle: SymbolicValue,
  acquired: Acquired,
  mayEscapeAt: Node[] = [],
): void {
  if (!isTracked(context, acquired.node)) return;
  // With every field, so that an update adds none.
  const resource: Resource = {
    handle,
    acquired,
    status: "held",
    mayEscapeAt,
    sawFailure: false,
    since: state.time,
    settledAt: undefined,
    inElement: undefined,
    slot: undefined,
    overwrittenAt: undefined,
  };
  state.resources.set(resourceKey(resource), resource);
}

function noteEffect(context: Context, state: State, ...effect: Parameters<typeof effectOn>): void {
  const [symbolic] = effect;
  if (context.forSummary && symbolic.kind === "initial" && isCallers(context, symbolic.location))
    state.addEffect(effectOn(...effect));
}

/** The position of the parameter that the node calls. */
function callbackAt({ cfg }: Context, { instruction }: Node): number | undefined {
  const called = instruction.kind === "call" && instruction.callee.kind === "value" && instruction.callee.value;
  const at = called ? cfg.parameters.findIndex(({ name }) => name === symbolOf(called)) : -1;
  return at < 0 ? undefined : at;
}

/** The arguments of the unresolved call that gave a value, which may be one of them or a part of one: `view.get()`. */
function sourcesOf(symbolic: SymbolicValue): readonly SymbolicValue[] {
  if (isCallResult(symbolic)) return flatMap(symbolic.operands, (operand) => [operand, ...sourcesOf(operand)]);
  return symbolic.kind === "initial" && isInObject(symbolic.location) ? sourcesOf(symbolic.location.object) : [];
}

/** `fits` are the ids of the kinds that the call releases. A release that does not fit ends the tracking all the same. */
export function release(
  context: Context,
  state: State,
  symbolic: SymbolicValue,
  fits: readonly string[],
  node: Node,
  onlyIfItFits = false,
): void {
  const pointers = flatMap(pointersIn(symbolic), (pointer) => [pointer, ...enclosingBlock(state, pointer)]);
  const sources = flatMap(pointers, sourcesOf);
  const derivedFrom = sources.length > 0 ? reachableFrom(state, sources) : undefined;
  for (const resource of state.held()) {
    const { kind, call } = resource.acquired;
    const isSubject = call.via === "subject";
    const handles = isSubject ? pointersIn(resource.handle) : [resource.handle];
    // The subject of a registration or mapping is often computed anew, so an unknown one is taken to match.
    const isSame = handles.some(({ key }) => pointers.some((pointer) => pointer.key === key));
    const mayBeSame = isSubject && !handles.some(({ key }) => state.resources.has(key));
    if (fits.includes(kind.id) ? isSame || mayBeSame : isSame && !isSubject && !onlyIfItFits) {
      state.update(resource, { status: "released", settledAt: node });
    } else if (fits.includes(kind.id) && derivedFrom?.has(resource.handle.key)) {
      state.update(resource, { status: "escaped", settledAt: node });
    }
  }
  for (const pointer of pointers) {
    context.observer.release?.(pointer, node);
    noteEffect(context, state, pointer, "released", onlyIfItFits ? [ONLY_IF_IT_FITS, ...fits] : fits);
  }
  // Destroying a stream ends its capture.
  for (const [id, { kind, value }] of state.changes) {
    if (kind.shape === "bracket" && pointers.some(({ key }) => key === value.key)) state.changes.delete(id);
  }
}

/** Leads an effect's kinds where the release ends a registration or mapping, and leaves the memory itself alone. */
export const ONLY_IF_IT_FITS = "(subject)";

export function tearDown(state: State, node: Node): void {
  state.isTornDown = true;
  state.changes.clear();
  for (const resource of state.held()) {
    // A teardown does not show that an unresolved function only borrowed it.
    const status = resource.mayEscapeAt.length > 0 ? "escaped" : "released";
    if (resource.acquired.kind.livesInContext) state.update(resource, { status, settledAt: node });
  }
}

/** A lambda gives away only what its body releases, keeps or lends. */
function concernedBy(context: Context, state: State, symbolic: SymbolicValue, node: Node): SymbolicValue[] {
  if (symbolic.kind !== "closure") return isPart(symbolic) ? [] : [symbolic];
  const outcomes = context.lambdaSummary(symbolic.cfg)?.outcomes;
  const given: SymbolicValue[] = [];
  for (const variable of symbolic.cfg.captures) {
    const concerns = (key: string): boolean => key.includes(variable.id);
    const location = variableLocation(variable);
    const isUsed = outcomes?.some(
      ({ effects, writes }) =>
        effects.some((effect) => effect.kind !== "read" && concerns(effect.symbolic.key)) ||
        writes.some(({ value }) => concerns(value.key)),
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
  for (const resource of state.held()) {
    if (!reached.has(resource.handle.key)) continue;
    if (surely) state.update(resource, { status: "escaped", settledAt: node });
    else if (!resource.mayEscapeAt.includes(node))
      state.update(resource, { mayEscapeAt: [...resource.mayEscapeAt, node] });
  }
  const objects: SymbolicValue[] = [];
  const callback = surely || !context.forSummary ? undefined : callbackAt(context, node);
  for (const symbolic of reached.values()) {
    context.observer.escaped?.(symbolic, surely);
    if (canMatter(symbolic))
      noteEffect(context, state, symbolic, surely ? "escaped" : "mayEscape", undefined, callback);
    const isObject = symbolic.kind === "conjured" && OBJECT_ORIGINS.has(symbolic.origin);
    if (
      isObject ||
      (surely && symbolic.kind === "address") ||
      (symbolic.key === "@this" && context.cfg.role === "constructor")
    )
      objects.push(symbolic);
  }
  if (!surely) for (const object of objects) state.lent.add(object.key, object);
  if (!surely || objects.length === 0) return;
  const location = globalLocation(ESCAPED);
  const earlier = state.bindings.get(location.key)?.value;
  if (earlier && objects.every(({ key }) => pointersIn(earlier).some((member) => member.key === key))) return;
  state.store(location, valueSet(earlier ? [earlier, ...objects] : objects));
}

/** The argument is used as a C string. */
export function readAsText(
  context: Context,
  state: State,
  symbolic: SymbolicValue,
  node: Node,
  argument: number,
): void {
  if (symbolic.kind === "nullString") context.observer.nullStringUsed?.(symbolic.lookup, node, argument);
  const parameter =
    symbolic.kind === "initial" && symbolic.location.kind === "variable" ? symbolic.location.variable : undefined;
  if (parameter?.type?.name[0] === "char" && !truthOf(state, symbolic)) noteEffect(context, state, symbolic, "read");
}

/** The variable or field that a value is read from or points to, as a message would name it. */
export function symbolOf(value: Value | undefined): string {
  if (value?.kind === "operation") return symbolOf(value.operands[0]);
  if (value?.kind !== "read" && value?.kind !== "address") return "";
  const { place } = value;
  if (place.kind === "pointee") return symbolOf(place.pointer);
  return place.kind === "variable" ? place.variable.name : place.name;
}

/** How many nodes after a call its result is looked for; each cast or `?:` on the way adds a few. */
const RESULT_SEARCH_LENGTH = 8;

/** The variable or field that receives a call's result. */
export function symbolOfResult(call: Node): string {
  let carrier = call.instruction.kind === "call" ? call.instruction.result : undefined;
  let node = call.next;
  for (let count = 0; node && count < RESULT_SEARCH_LENGTH; count++, node = node.next) {
    if (node.instruction.kind !== "assign") continue;
    const { target, value } = node.instruction;
    // A structured binding reads an element of the result.
    const source = value.kind === "read" && value.place.kind === "pointee" ? value.place.pointer : value;
    if (source.kind !== "read" || source.place.kind !== "variable" || source.place.variable !== carrier) continue;
    if (target.kind !== "variable" || target.variable.role !== "temporary")
      return symbolOf({ kind: "read", place: target });
    carrier = target.variable;
  }
  return "";
}
