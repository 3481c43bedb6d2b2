/** A call that the catalog describes. */
import { apiOf } from "../ir/search";
import { ONLY_ASKS, RETURNS_FIRST } from "../models/language";
import { isContext, isCudaName, isHostMemory, type ApiFunction } from "../models/lookup";
import type { Acquisition, Bracket, ResourceKind } from "../models/types";
import { baseName } from "../syntax/declarators";
import { resultOf, statusOf, type CallSite } from "./call-site";
import { close, isSavedValue, open, save, savedValue, set } from "./changes";
import { assume, operate, truthOf } from "./constraints";
import type { Continuation } from "./context";
import { fieldsOf, forgetPlainContents, pointeesOf, read, readAll, write } from "./memory";
import { enclosingBlock, holdsResource, reachableFrom } from "./reach";
import { acquire, escape, readAsText, release, symbolOf, symbolOfResult, tearDown } from "./resources";
import type { State } from "./state";
import {
  conjure,
  NONZERO,
  nullString,
  partOf,
  pointersIn,
  UNKNOWN,
  ZERO,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";

/** A callee may write through the addresses that it is given. */
export function forgetPointees(state: State, { node, symbolicValues }: CallSite): void {
  symbolicValues.forEach((symbolic, at) => {
    if (symbolic.kind !== "address" || symbolic.location.weak) return;
    const before = read(state, symbolic.location);
    const isFollowed = before.kind === "conjured" && before.origin === "saved";
    const leadsToResource = (): boolean =>
      state.resources.size > 0 && [...reachableFrom(state, [before]).keys()].some((key) => state.resources.has(key));
    const isCallers =
      before.kind === "initial" &&
      (symbolic.location.kind !== "variable" || symbolic.location.variable.role === "parameter");
    if (isFollowed || isCallers || leadsToResource()) return;
    write(state, [symbolic.location], conjure(node.index, `out${at}`, "value"), node);
  });
}

/** Where a library has no status type, a call that does not return what it acquires or opens still tells how it went. */
function givesStatus({ library, acquires, bracket }: ApiFunction): boolean {
  if (library.status) return true;
  return !library.hasOpaqueResult && (bracket !== undefined || acquires.some(({ call }) => call.via !== "result"));
}

export function callApi(state: State, site: CallSite, api: ApiFunction): Continuation[] {
  const { context, node, symbolicValues } = site;
  if (api.errorString !== undefined) return lookUpErrorString(state, site, api.errorString);
  symbolicValues.forEach((symbolic, at) => readAsText(context, state, symbolic, node, at));
  if (api.library.hasOpaqueResult && api.acquires[0]?.call.via === "out") return acquireOpaquely(state, site, api);
  const hasStatus = givesStatus(api);
  const status = hasStatus ? statusOf(site) : conjure(node.index, "result", "value");
  const undoes =
    api.releases.length > 0 || api.isTeardown || api.bracket?.role === "close" || restores(state, site, api);
  const hasEffect = undoes || api.acquires.length > 0 || api.bracket || api.setting || api.keeps.length > 0;
  if (!hasEffect) {
    borrow(state, site, api);
    if (RETURNS_FIRST.test(api.name)) return [{ state, result: symbolicValues[0] ?? UNKNOWN }];
    if (ONLY_ASKS.test(api.name)) return [{ state, result: resultOf(site, undefined) }];
    const whole = api.part && symbolicValues[api.part.from];
    const isCallers = site.context.forSummary && whole?.kind === "initial" && !whole.key.includes("@this");
    if (!api.part || !whole || !(isCallers || state.resources.has(whole.key))) return [{ state, result: status }];
    const failed = isFailureSeen(site, api) ? [fail(state.clone(), site, api, status)] : [];
    assume(state, status, false);
    write(state, pointeesOf(symbolicValues[api.part.to] ?? UNKNOWN, false), partOf(whole), node);
    return [{ state, result: status }, ...failed];
  }
  // An exit that only a failed release or restore can cause is ignored, so those always succeed here.
  const failed = !undoes && hasStatus && isFailureSeen(site, api) ? [fail(state.clone(), site, api, status)] : [];
  if (hasStatus) assume(state, status, false);
  const result = succeed(state, site, api) ?? status;
  return [{ state, result }, ...failed];
}

/** The result only depends on the status: see `handler` of a branch. */
function acquireOpaquely(state: State, site: CallSite, api: ApiFunction): Continuation[] {
  const status = statusOf(site);
  const result = operate(`${api.name}()`, [status]);
  const failed = isFailureSeen(site, api) ? [{ ...fail(state.clone(), site, api, status), result }] : [];
  assume(state, status, false);
  succeed(state, site, api);
  return [{ state, result }, ...failed];
}

/** Copying a struct or an array of handles gives them a holder that the executor cannot see. */
export function copyFrom(state: State, site: CallSite, source: SymbolicValue): void {
  const own = new Set([...pointersIn(source), ...enclosingBlock(state, source)].map(({ key }) => key));
  const contents = [...reachableFrom(state, [source]).values()].filter(
    ({ key }) => !own.has(key) && state.resources.has(key),
  );
  const copiesHandles = (symbolic: SymbolicValue): boolean => {
    const type =
      symbolic.kind === "initial" && symbolic.location.kind === "variable"
        ? symbolic.location.variable.type
        : undefined;
    return type !== undefined && (type.indirections > 1 || isCudaName(baseName(type)));
  };
  const callers = pointersIn(source)
    .filter(copiesHandles)
    .map((array) => readAll(state, pointeesOf(array, true)));
  escape(site.context, state, [...contents, ...callers], false, site.node);
}

function borrow(state: State, site: CallSite, api: ApiFunction): void {
  const [target, source] = site.symbolicValues;
  if (/memcpy/i.test(api.name) && target && source) {
    copyFrom(state, site, source);
    if (target.kind === "conjured") forgetPlainContents(state, target);
  }
  // Callbacks and user objects are called later, with what they were given.
  const callsBack = /Callback|HostFunc|UserObjectCreate/.test(api.name);
  escape(
    site.context,
    state,
    site.symbolicValues.filter((symbolic, at) => symbolic.kind === "closure" || (callsBack && at > 0)),
    false,
    site.node,
  );
  if (!/^(?:memset|bzero)$/.test(api.name)) forgetPointees(state, site);
}

/** A failure that no code can notice needs no path of its own. */
function isFailureSeen({ context, node, call }: CallSite, api: ApiFunction): boolean {
  if (context.liveness.isResultUsed(node)) return true;
  let following = node.next;
  while (following?.instruction.kind === "skip") following = following.next;
  const acquisition = api.acquires[0]?.call;
  if (following?.instruction.kind !== "branch" || !acquisition?.nullOnFailure) return false;
  return symbolOf(following.instruction.condition) === symbolOf(call.arguments[acquisition.argument ?? 0]);
}

function settingValue(state: State, { symbolicValues }: CallSite, api: ApiFunction): SymbolicValue {
  const given = symbolicValues[api.setting?.argument ?? 0] ?? UNKNOWN;
  return api.setting?.role === "exchange" ? readAll(state, pointeesOf(given, false)) : given;
}

function restores(state: State, site: CallSite, api: ApiFunction): boolean {
  return (
    api.setting !== undefined &&
    api.setting.role !== "get" &&
    isSavedValue(api.setting.kind, settingValue(state, site, api))
  );
}

function targetOf(state: State, site: CallSite, call: Acquisition): Location[] {
  const pointer = site.symbolicValues[call.argument ?? 0] ?? UNKNOWN;
  if (truthOf(state, pointer) === false) return [];
  return call.field ? fieldsOf(state, pointer, call.field, "plain") : pointeesOf(pointer, call.via === "outArray");
}

function fail(state: State, site: CallSite, api: ApiFunction, status: SymbolicValue): Continuation {
  assume(state, status, true);
  // Code that carries on, and sets the value back later, has done what it could.
  if (api.setting?.role === "get") {
    const target = pointeesOf(site.symbolicValues[api.setting.argument] ?? UNKNOWN, false);
    write(state, target, savedValue(api.setting.kind, site.node), site.node);
  }
  for (const { call } of api.acquires) {
    if (call.nullOnFailure && call.via === "out") write(state, targetOf(state, site, call), ZERO, site.node);
  }
  return { state, result: status };
}

function succeed(state: State, site: CallSite, api: ApiFunction): SymbolicValue | undefined {
  const { context, node, symbolicValues } = site;
  const argument = (at: number | undefined): SymbolicValue => symbolicValues[at ?? -1] ?? UNKNOWN;
  const opening = api.bracket?.role === "close" ? state.changes.get(api.bracket.kind.id)?.node : undefined;
  const makesNothing = opening !== undefined && api.bracket?.kind.fillsGiven?.includes(apiOf(opening)?.name ?? "");
  if (api.bracket)
    (api.bracket.role === "open" ? open : close)(state, api.bracket.kind, argument(api.bracket.kind.subject), node);
  if (api.bracket?.kind.fillsGiven?.includes(api.name)) resume(state, site, api.bracket.kind);
  if (api.setting) {
    const { kind, role, argument: at } = api.setting;
    const value = settingValue(state, site, api);
    const isRestore = role !== "get" && isSavedValue(kind, value);
    if (role !== "set") {
      write(
        state,
        pointeesOf(argument(at), false),
        isRestore ? conjure(node.index, "out", "value") : save(state, kind, node),
        node,
      );
    }
    if (role !== "get") set(state, kind, value, node);
  }
  const [first] = api.releases;
  if (first) {
    const given = argument(first.call.argument);
    const handle = first.call.byAddress ? readAll(state, pointeesOf(given, false)) : given;
    const endsSubject = first.kind.acquire.every(({ via }) => via === "subject");
    release(
      context,
      state,
      handle,
      api.releases.map(({ kind }) => kind.id),
      node,
      endsSubject,
    );
  }
  if (api.givesContext !== undefined) handOutContext(state, site, argument(api.givesContext));
  if (api.isTeardown) tearDown(state, node);
  // A context that CUDA gave back, as `cuCtxPopCurrent` does, may be the one that this function made.
  const ended = api.isTeardown && first ? argument(first.call.argument) : undefined;
  if (ended?.kind === "conjured" && ended.origin !== "handle") {
    for (const resource of state.held())
      if (resource.acquired.kind === first?.kind) state.update(resource, { status: "released", settledAt: node });
  }
  escape(context, state, api.keeps.map(argument), true, node);
  return makesNothing
    ? undefined
    : api.acquires.map(({ kind, call }, at) => acquireOne(state, site, kind, call, at))[0];
}

/** The current context may be the last that this function has made, which the code then knows by another name. */
function handOutContext(state: State, { context, node }: CallSite, target: SymbolicValue): void {
  const made = state.held().findLast(({ acquired }) => isContext(acquired.kind) && acquired.call.via === "out");
  if (!made || holdsResource(state, readAll(state, pointeesOf(target, false)))) return;
  const variable = target.kind === "address" && target.location.kind === "variable" && target.location.variable;
  const isRead = variable ? context.liveness.isLive(node.next ?? node, variable.id) : truthOf(state, target) !== false;
  if (isRead) escape(context, state, [made.handle], false, node);
}

/** What closing a bracket made, and opening it again is given, comes out once more where it is closed for good. */
function resume(state: State, { context, node, symbolicValues }: CallSite, bracket: Bracket): void {
  const given = symbolicValues[(bracket.subject ?? 0) + 1] ?? UNKNOWN;
  const maker = state.resources.get(given.key)?.acquired.call.name;
  if (maker === undefined || bracket.close.includes(maker)) escape(context, state, [given], false, node);
}

/** Returns the handle if the call returns it. */
function acquireOne(
  state: State,
  site: CallSite,
  kind: ResourceKind,
  call: Acquisition,
  ordinal: number,
): SymbolicValue | undefined {
  const { context, node, symbolicValues } = site;
  const at = call.argument ?? 0;
  const argument = call.via === "result" ? undefined : site.call.arguments[at];
  const symbol = argument ? symbolOf(argument) : symbolOfResult(node);
  const acquired = { id: `${node.index}.${ordinal}`, node, kind, call, symbol, argument, through: "api" } as const;
  if (call.via === "subject") {
    const given = symbolicValues[at] ?? UNKNOWN;
    const subject = call.byAddress ? readAll(state, pointeesOf(given, false)) : given;
    const isOwn = pointersIn(subject).some(({ key }) => state.resources.has(key));
    // Whoever owns the subject can end its registration or mapping later.
    acquire(context, state, subject, acquired, isOwn ? [] : [node]);
    forgetPointees(state, site);
    return undefined;
  }
  const isNew = isHostMemory(kind) && call.name.startsWith("new");
  const handle = (isNew ? symbolicValues[0] : undefined) ?? conjure(node.index, `handle${ordinal}`, "handle");
  const target = call.via === "result" ? undefined : targetOf(state, site, call);
  if (target?.length === 0) return undefined;
  acquire(context, state, handle, acquired);
  if (!target) return handle;
  write(state, target, handle, node);
  return undefined;
}

function lookUpErrorString(state: State, site: CallSite, at: number): Continuation[] {
  const { context, node, symbolicValues } = site;
  const target = pointeesOf(symbolicValues[at] ?? UNKNOWN, false);
  const status = conjure(node.index, "status", "status");
  const code = symbolicValues[0] ?? UNKNOWN;
  // A lookup in a macro's body is checked once, in the definition. The table that it is called through may be an argument.
  const isWritten = node.syntax !== undefined && !context.cfg.syntax.token(node.syntax.last).macro;
  const isKnownCode = truthOf(state, code) === false || (code.kind === "named" && code.name.startsWith("CUDA_ERROR_"));
  const ways = isWritten && !isKnownCode && !context.forSummary ? [state, state.clone()] : [state];
  return ways.map((way, fails) => {
    assume(way, status, fails === 1);
    write(way, target, fails ? nullString(node) : NONZERO, node);
    return { state: way, result: status };
  });
}
