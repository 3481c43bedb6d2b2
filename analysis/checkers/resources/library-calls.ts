/** What a library call acquires, by its model. */
import { argumentOf, type CallSite } from "../../engine/call-site";
import { forgetPointees } from "../../engine/api-call";
import { truthOf } from "../../engine/constraints";
import { escape } from "../../engine/effects";
import { fieldsOf, pointeesOf, readAll, write } from "../../engine/memory";
import { holdsOwned } from "../../engine/reach";
import type { State } from "../../engine/state";
import { conjure, pointersIn, ZERO, type Location, type SymbolicValue } from "../../engine/symbolic-values";
import { apiOf } from "../../ir/search";
import { symbolOf, symbolOfResult } from "../../ir/symbol-names";
import { isContext, type ApiFunction } from "../../models/lookup";
import { isBrokenCaptureStatus } from "../../models/streams";
import type { Acquisition, Bracket, ResourceKind } from "../../models/types";
import { changeOf } from "../saved-state/changes";
import { acquire, held, resourceAt, update } from "./resources";

export function afterFailure(state: State, site: CallSite, api: ApiFunction): void {
  for (const { call } of api.acquires)
    if (call.nullOnFailure && call.via === "out") write(state, targetOf(state, site, call), ZERO, site.node);
}

/** Gives the handle, if the call returns it. */
export function afterSuccess(state: State, site: CallSite, api: ApiFunction): SymbolicValue | undefined {
  const { bracket } = api;
  if (bracket?.kind.fillsGiven?.includes(api.name)) resume(state, site, bracket.kind);
  if (api.givesContext !== undefined) handOutContext(state, site, argumentOf(site, api.givesContext));
  if (api.isTeardown) destroyAnyContext(state, site, api);
  if (bracket?.role === "close" && fillsGivenHandle(state, site, bracket.kind)) return undefined;
  if (bracket?.role === "close" && isKnownBroken(state)) return undefined;
  return api.acquires.map(({ kind, call }, at) => acquireOne(state, site, kind, call, at))[0];
}

/** The call that opened the bracket was given the handle that closing it would otherwise make. */
function fillsGivenHandle(state: State, site: CallSite, bracket: Bracket): boolean {
  const opening = changeOf(state, bracket, argumentOf(site, bracket.subject))?.node;
  return opening !== undefined && bracket.fillsGiven?.includes(apiOf(opening)?.name ?? "") === true;
}

/** The path has asked, and learnt that the bracket is broken. Closing it then makes nothing. */
function isKnownBroken(state: State): boolean {
  const saysSo = (value: SymbolicValue): boolean => value.kind === "named" && isBrokenCaptureStatus(value.name);
  return (
    state.constraints.where(
      ({ symbolic, truth }) =>
        truth && symbolic.kind === "operation" && symbolic.operator === "==" && symbolic.operands.some(saysSo),
    ).length > 0
  );
}

/** What closing a bracket made, and opening it again is given, comes out once more where it is closed for good. */
function resume(state: State, site: CallSite, bracket: Bracket): void {
  const given = argumentOf(site, (bracket.subject ?? 0) + 1);
  const maker = resourceAt(state, given)?.acquired.call.name;
  if (maker === undefined || bracket.close.includes(maker)) escape(site.context, state, [given], false, site.node);
}

/** The current context may be the last that this function has made, which the code then knows by another name. */
function handOutContext(state: State, { context, node }: CallSite, target: SymbolicValue): void {
  const made = held(state).findLast(({ acquired }) => isContext(acquired.kind) && acquired.call.via === "out");
  if (!made || holdsOwned(state, readAll(state, pointeesOf(target, false)))) return;
  const variable = target.kind === "address" && target.location.kind === "variable" && target.location.variable;
  const isRead = variable ? context.liveness.isLive(node.next ?? node, variable.id) : truthOf(state, target) !== false;
  if (isRead) escape(context, state, [made.handle], false, node);
}

/** A context that the library gave back, as popping one does, may be the one that this function made. */
function destroyAnyContext(state: State, site: CallSite, { releases: [first] }: ApiFunction): void {
  const ended = argumentOf(site, first?.call.argument);
  if (ended.kind !== "conjured" || ended.origin === "handle") return;
  for (const resource of held(state))
    if (resource.acquired.kind === first?.kind) update(state, resource, { status: "released", settledAt: site.node });
}

function targetOf(state: State, site: CallSite, call: Acquisition): Location[] {
  const pointer = argumentOf(site, call.argument ?? 0);
  if (truthOf(state, pointer) === false) return [];
  return call.field ? fieldsOf(state, pointer, call.field, "plain") : pointeesOf(pointer, call.via === "outArray");
}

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
    const given = argumentOf(site, at);
    const subject = call.byAddress ? readAll(state, pointeesOf(given, false)) : given;
    const isOwn = pointersIn(subject).some((pointer) => state.owned(pointer));
    // Whoever owns the subject can end its registration or mapping later.
    acquire(context, state, subject, acquired, isOwn ? [] : [node]);
    forgetPointees(state, site);
    return undefined;
  }
  const handle = (call.isOperator ? symbolicValues[0] : undefined) ?? conjure(node.index, `handle${ordinal}`, "handle");
  const target = call.via === "result" ? undefined : targetOf(state, site, call);
  if (target?.length === 0) return undefined;
  acquire(context, state, handle, acquired);
  if (!target) return handle;
  write(state, target, handle, node);
  return undefined;
}
