/** Follows each resource from its acquisition, until it is released, escapes, or is lost. */
import { flatMap } from "../../base/collections";
import type { Checker, Release, Write } from "../../engine/checker";
import { assume } from "../../engine/constraints";
import { reachableFrom } from "../../engine/reach";
import type { State } from "../../engine/state";
import { isCallResult, isInObject, pointersIn, rootOf, type SymbolicValue } from "../../engine/symbolic-values";
import { noteUnknown } from "../../engine/undecided-branches";
import { bodyNames } from "../../engine/unresolved-checks";
import { testsResultOf } from "../../ir/origins";
import { endsWithContext } from "../../models/lookup";
import { mayAcquire } from "./interests";
import { afterFailure, afterSuccess } from "./library-calls";
import { finishFilling, finishRelay, finishSweeps } from "./loops";
import { findLosses, type ResourceFacts } from "./losses";
import { held, resourceAt, update } from "./resources";
import { NAME, returnedResources, takeOver, type ReturnedResource } from "./summaries";

export const resources: Checker<ResourceFacts, ReturnedResource> = {
  name: NAME,
  isInterested: mayAcquire,

  postCall(state, site, outcome) {
    const { callee } = site.call;
    if (callee.kind !== "api" || outcome === "open") return undefined;
    return (outcome === "ok" ? afterSuccess : afterFailure)(state, site, callee.api);
  },

  /**
   * The call that acquired has succeeded, so a test of its result that is still open has a convention that the
   * executor does not know, such as a count or an empty string for success. The side that gives up is that of failure.
   */
  evalBranch({ cfg }, state, node, { handler, whenTrue, whenFalse }, condition) {
    const tested = held(state).find(
      ({ acquired }) => acquired.argument !== undefined && testsResultOf(cfg, node, acquired.node),
    );
    if (!tested) return undefined;
    const to = handler === whenTrue ? whenFalse : handler === whenFalse ? whenTrue : undefined;
    if (to && !bodyNames(cfg, node, tested.acquired.symbol) && assume(state, condition, to === whenTrue))
      return [{ state, to }];
    noteUnknown(state, node);
    return undefined;
  },

  endLoop({ cfg }, states, first, end) {
    finishSweeps(states, first, end);
    finishRelay(cfg, states, first, end);
    finishFilling(states, first, end);
  },

  write(state, written) {
    if (state.ownedCount === 0) return;
    escapeIntoUnresolvedObject(state, written);
    (written.isWeak ? storeAsElement : overwrite)(state, written);
  },

  fail(state) {
    for (const resource of held(state)) if (!resource.sawFailure) update(state, resource, { sawFailure: true });
  },

  release,

  escape(state, values, surely, node) {
    for (const resource of held(state)) {
      if (!values.has(resource.handle.key)) continue;
      if (surely) update(state, resource, { status: "escaped", settledAt: node });
      else if (!resource.mayEscapeAt.includes(node))
        update(state, resource, { mayEscapeAt: [...resource.mayEscapeAt, node] });
    }
  },

  tearDown(state, node) {
    for (const resource of held(state)) {
      // A teardown does not show that an unresolved function only borrowed it.
      const status = resource.mayEscapeAt.length > 0 ? "escaped" : "released";
      if (endsWithContext(resource.acquired)) update(state, resource, { status, settledAt: node });
    }
  },

  summarize: returnedResources,

  apply(state, site, applied) {
    for (const { entry, value } of applied.entries) takeOver(state, site, applied, entry, value);
  },

  endFunction: findLosses,
};

/** An object that some unresolved function gave may have any owner. */
function escapeIntoUnresolvedObject(state: State, { location, value, node }: Write): void {
  const root = rootOf(location);
  if (root.kind !== "conjured" || root.origin !== "value") return;
  for (const pointer of pointersIn(value)) {
    const resource = resourceAt(state, pointer);
    if (resource?.status === "held" && resource.acquired.node !== node)
      update(state, resource, { status: "escaped", settledAt: node });
  }
}

function overwrite(state: State, { location, value, node }: Write): void {
  const before = state.bindings.get(location.key)?.value;
  const replaced = before && before.key !== value.key ? resourceAt(state, before) : undefined;
  const isNamed = location.kind !== "variable" || location.variable.role !== "temporary";
  if (replaced?.status === "held" && isNamed) update(state, replaced, { overwrittenAt: node });
}

function storeAsElement(state: State, { location, value }: Write): void {
  const stored = resourceAt(state, value);
  if (stored) update(state, stored, { inElement: true, slot: stored.inElement ? undefined : location.slot });
  // As when a callee has filled the array.
  for (const element of value.kind === "valueSet" ? value.members : []) {
    const member = resourceAt(state, element);
    if (member && !member.inElement) update(state, member, { inElement: true });
  }
}

/** The arguments of the unresolved call that gave a value, which may be one of them or a part of one: `view.get()`. */
function sourcesOf(symbolic: SymbolicValue): readonly SymbolicValue[] {
  if (isCallResult(symbolic)) return flatMap(symbolic.operands, (operand) => [operand, ...sourcesOf(operand)]);
  return symbolic.kind === "initial" && isInObject(symbolic.location) ? sourcesOf(symbolic.location.object) : [];
}

/** A release that does not fit ends the tracking all the same. */
function release(state: State, { pointers, fits, onlyIfItFits, node }: Release): void {
  if (state.ownedCount === 0) return;
  const sources = flatMap(pointers, sourcesOf);
  const derivedFrom = sources.length > 0 ? reachableFrom(state, sources) : undefined;
  for (const resource of held(state)) {
    const { kind, call } = resource.acquired;
    const isSubject = call.via === "subject";
    const handles = isSubject ? pointersIn(resource.handle) : [resource.handle];
    // The subject of a registration or mapping is often computed anew, so an unknown one is taken to match.
    const isSame = handles.some(({ key }) => pointers.some((pointer) => pointer.key === key));
    const mayBeSame = isSubject && !handles.some((handle) => state.owned(handle));
    if (fits.includes(kind.id) ? isSame || mayBeSame : isSame && !isSubject && !onlyIfItFits) {
      update(state, resource, { status: "released", settledAt: node });
    } else if (fits.includes(kind.id) && derivedFrom?.has(resource.handle.key)) {
      update(state, resource, { status: "escaped", settledAt: node });
    }
  }
}
