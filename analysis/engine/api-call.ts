/** A call that a model describes. */
import { symbolOf } from "../ir/symbol-names";
import { isCudaName, type ApiFunction } from "../models/lookup";
import { isFormatterName, isWriterName } from "../models/naming";
import { baseName } from "../syntax/declarators";
import { argumentOf, resultOf, statusOf, type CallSite } from "./call-site";
import { assume, operate } from "./constraints";
import type { Continuation } from "./context";
import { escape, readAsText, release, tearDown } from "./effects";
import { forgetPlainContents, pointeesOf, read, readAll, write } from "./memory";
import { enclosingBlock, reachableFrom } from "./reach";
import type { State } from "./state";
import {
  conjure,
  isSavedSetting,
  mentionsThis,
  partOf,
  pointersIn,
  variableIn,
  type SymbolicValue,
} from "./symbolic-values";

export function callApi(state: State, site: CallSite, api: ApiFunction): Continuation[] {
  const { context, node, symbolicValues } = site;
  symbolicValues.forEach((symbolic, at) => readAsText(context, state, symbolic, node, at));
  if (api.stores) store(state, site, api.stores);
  const isOpaque = api.library.hasOpaqueResult === true && api.acquires[0]?.call.via === "out";
  const hasStatus = isOpaque || givesStatus(api);
  const status = hasStatus ? statusOf(site) : conjure(node.index, "result", "value");
  const undoes =
    api.releases.length > 0 || api.isTeardown || api.bracket?.role === "close" || restores(state, site, api);
  if (!(undoes || api.acquires.length > 0 || api.bracket || api.setting || api.keeps.length > 0))
    return borrow(state, site, api, status);
  // An opaque result only depends on the status: see `handler` of a branch.
  const result = isOpaque ? operate(`${api.name}()`, [status]) : status;
  // An exit that only a failed release or restore can cause is ignored, so those always succeed here.
  const failed = hasStatus && (isOpaque || !undoes) ? fail(state, site, api, status, result) : [];
  if (hasStatus) assume(state, status, false);
  applyEffects(state, site, api);
  return [{ state, result: postCall(state, site, "ok") ?? result }, ...failed];
}

/** A handle that the function owns holds the values from now on. Any other may keep them for as long as it likes. */
function store(state: State, site: CallSite, { values, holder }: NonNullable<ApiFunction["stores"]>): void {
  const [handle, stored] = [argumentOf(site, holder), values.map((at) => argumentOf(site, at))];
  if (!state.owned(handle)) return escape(site.context, state, stored, false, site.node);
  for (const value of stored) if (state.owned(value)) write(state, pointeesOf(handle, true), value, site.node);
}

/** Gives the call's result, if a checker makes one. */
export function postCall(state: State, site: CallSite, outcome: "ok" | "failed" | "open"): SymbolicValue | undefined {
  let result: SymbolicValue | undefined;
  for (const checker of site.context.listeners.postCall) result = checker.postCall(state, site, outcome) ?? result;
  return result;
}

/** Where a library has no status type, a call that does not return what it acquires or opens still tells how it went. */
function givesStatus({ library, acquires, bracket }: ApiFunction): boolean {
  if (library.status) return true;
  return !library.hasOpaqueResult && (bracket !== undefined || acquires.some(({ call }) => call.via !== "result"));
}

/** The value that a call gives to its setting. */
export function newSetting(state: State, site: CallSite, { setting }: ApiFunction): SymbolicValue {
  const given = argumentOf(site, setting?.argument);
  return setting?.role === "exchange" ? readAll(state, pointeesOf(given, false)) : given;
}

function restores(state: State, site: CallSite, api: ApiFunction): boolean {
  const { setting } = api;
  return (
    setting !== undefined && setting.role !== "get" && isSavedSetting(newSetting(state, site, api), setting.kind.id)
  );
}

/** The path on which the call fails. A failure that no code can notice needs none. */
function fail(
  state: State,
  site: CallSite,
  api: ApiFunction,
  status: SymbolicValue,
  result: SymbolicValue,
): Continuation[] {
  if (!isFailureSeen(site, api)) return [];
  const failed = state.clone();
  assume(failed, status, true);
  postCall(failed, site, "failed");
  return [{ state: failed, result }];
}

function isFailureSeen({ context, node, call }: CallSite, api: ApiFunction): boolean {
  if (context.liveness.isResultUsed(node)) return true;
  let following = node.next;
  while (following?.instruction.kind === "skip") following = following.next;
  const acquisition = api.acquires[0]?.call;
  if (following?.instruction.kind !== "branch" || !acquisition?.nullOnFailure) return false;
  return symbolOf(following.instruction.condition) === symbolOf(call.arguments[acquisition.argument ?? 0]);
}

function applyEffects(state: State, site: CallSite, api: ApiFunction): void {
  const { context, node } = site;
  const [first] = api.releases;
  if (first) {
    const given = argumentOf(site, first.call.argument);
    release(context, state, first.call.byAddress ? readAll(state, pointeesOf(given, false)) : given, {
      fits: api.releases.map(({ kind }) => kind.id),
      onlyIfItFits: first.kind.acquire.every(({ via }) => via === "subject"),
      node,
    });
  }
  if (api.isTeardown) tearDown(state, node);
  const kept = api.keeps.map((at) => argumentOf(site, at));
  escape(context, state, kept, true, node);
}

/** A call that only works with its arguments. */
function borrow(state: State, site: CallSite, api: ApiFunction, status: SymbolicValue): Continuation[] {
  const { context, node, symbolicValues } = site;
  if (api.action === "copy") {
    copyFrom(state, site, argumentOf(site, api.roles?.source));
    const target = argumentOf(site, api.roles?.destination);
    if (target.kind === "conjured") forgetPlainContents(state, target);
  }
  const kept = symbolicValues.filter((symbolic, at) => symbolic.kind === "closure" || (api.callsBack && at > 0));
  escape(context, state, [...kept, ...serialized(state, site, api)], false, node);
  if (api.action !== "fill" || !api.library.isHost) forgetPointees(state, site);
  const whole = argumentOf(site, api.part?.from);
  const isCallers = context.forSummary && whole.kind === "initial" && !mentionsThis(whole);
  if (api.part && (isCallers || state.owned(whole))) {
    const failed = fail(state, site, api, status, status);
    assume(state, status, false);
    write(state, pointeesOf(argumentOf(site, api.part.to), false), partOf(whole), node);
    postCall(state, site, "ok");
    return [{ state, result: status }, ...failed];
  }
  postCall(state, site, "open");
  if (api.returnsArgument !== undefined) return [{ state, result: argumentOf(site, api.returnsArgument) }];
  return [{ state, result: api.isPure ? resultOf(site, undefined) : status }];
}

/** The handles that a host function turns into bytes or text, from which other code may get them back. */
function serialized(state: State, { symbolicValues }: CallSite, { library, name }: ApiFunction): SymbolicValue[] {
  if (!library.isHost || state.ownedCount === 0) return [];
  if (isFormatterName(name))
    return symbolicValues.slice(1).filter((value) => state.isHeld(value) && !state.isOrdinaryMemory(value));
  return isWriterName(name)
    ? symbolicValues.filter((value) => value.kind === "address" && state.isHeld(read(state, value.location)))
    : [];
}

/** A callee may write through the addresses that it is given. */
export function forgetPointees(state: State, { node, symbolicValues }: CallSite): void {
  symbolicValues.forEach((symbolic, at) => {
    if (symbolic.kind !== "address" || symbolic.location.weak) return;
    const before = read(state, symbolic.location);
    const isFollowed = before.kind === "conjured" && before.origin === "saved";
    const leadsToOwned = (): boolean =>
      state.ownedCount > 0 && [...reachableFrom(state, [before]).values()].some((value) => state.owned(value));
    const isCallers =
      before.kind === "initial" &&
      (symbolic.location.kind !== "variable" || symbolic.location.variable.role === "parameter");
    if (isFollowed || isCallers || leadsToOwned()) return;
    write(state, [symbolic.location], conjure(node.index, `out${at}`, "value"), node);
  });
}

/** Copying a struct or an array of handles gives them a holder that the executor cannot see. */
export function copyFrom(state: State, site: CallSite, source: SymbolicValue): void {
  const own = new Set([...pointersIn(source), ...enclosingBlock(state, source)].map(({ key }) => key));
  const contents = [...reachableFrom(state, [source]).values()].filter(
    (value) => !own.has(value.key) && state.owned(value),
  );
  const copiesHandles = (symbolic: SymbolicValue): boolean => {
    const type = variableIn(symbolic)?.type;
    return type !== undefined && (type.indirections > 1 || isCudaName(baseName(type)));
  };
  const callers = pointersIn(source)
    .filter(copiesHandles)
    .map((array) => readAll(state, pointeesOf(array, true)));
  escape(site.context, state, [...contents, ...callers], false, site.node);
}
