/** Dispatches a call, and handles those whose callee is unresolved. */
import type { Call, Node, Value } from "../ir/cfg";
import { isLoggerName, isReleaseName } from "../models/naming";
import { copiesElements } from "../models/standard";
import { looksLikeMacro } from "../models/words";
import { baseName, PRIMITIVES } from "../syntax/declarators";
import { MARKERS } from "../syntax/markers";
import type { FunctionOutline } from "../syntax/outline-types";
import { callApi, copyFrom, forgetPointees, postCall } from "./api-call";
import { applySummary, lacksWayOn } from "./apply-summary";
import { resultOf, type CallSite } from "./call-site";
import { assume, operate } from "./constraints";
import type { Context, Continuation } from "./context";
import { escape, readAsText } from "./effects";
import { evaluate, forgetPlainContents, locate, write } from "./memory";
import type { State } from "./state";
import { acquires, commonSummary, isAcquisition, onlyAnswers, type Summary } from "./summary-types";
import { canMatter, conjure, mentions, pointersIn, statusIn, UNKNOWN, type SymbolicValue } from "./symbolic-values";
import { throwFromUnknownCheck } from "./unknown-check";
import { assertedBy, statusLostIn } from "./unresolved-checks";
import { mayThrowAtWorst } from "./worst-view";

export function executeCall(context: Context, state: State, node: Node, call: Call): Continuation[] {
  const isModelled = call.mayThrow === "failure" || (call.mayThrow !== undefined && !context.forSummary);
  const thrown =
    isModelled || (context.summaryProvider.isWorstView && mayThrowAtWorst(call)) ? state.clone() : undefined;
  if (isModelled) thrown?.fail({ kind: "throws", span: node.span, name: call.name, node });
  const ways = dispatch(context, state, node, call);
  return thrown ? [...ways, { state: thrown, result: UNKNOWN, throws: true }] : ways;
}

function dispatch(context: Context, state: State, node: Node, call: Call): Continuation[] {
  // A library has no use for the sizes that it is given, and building their values is a good part of an execution.
  const isSize = (value: Value): boolean =>
    call.callee.kind === "api" && value.kind === "operation" && /^[*/]$/.test(value.operator);
  const site = {
    context,
    node,
    call,
    symbolicValues: call.arguments.map((value) => (isSize(value) ? UNKNOWN : evaluate(state, value))),
  };
  const receiver = call.receiver && evaluate(state, call.receiver);
  for (const checker of context.listeners.evalCall) {
    const ways = checker.evalCall(state, site);
    if (ways) return ways;
  }
  const { callee } = call;
  switch (callee.kind) {
    case "api":
      return callApi(state, site, callee.api);
    case "borrower":
      if (copiesElements(call.name) && site.symbolicValues[0]) copyFrom(state, site, site.symbolicValues[0]);
      site.symbolicValues.forEach((symbolic, at) => readAsText(context, state, symbolic, node, at));
      for (const symbolic of callee.isLaunch ? site.symbolicValues : [])
        if (isMadeHere(symbolic)) forgetPlainContents(state, symbolic);
      escape(
        context,
        state,
        site.symbolicValues.filter(({ kind }) => kind === "closure"),
        false,
        node,
      );
      forgetPointees(state, site);
      postCall(state, site, "open");
      return [{ state, result: resultOf(site, undefined) }];
    case "project": {
      const summary = isWorthReading(state, site, callee.candidates)
        ? commonSummary(
            withoutStubs(callee.candidates, context).map((outline) => context.summaryProvider.summary(outline)),
          )
        : undefined;
      if (!summary || lacksWayOn(state, site, summary, receiver)) return callUnknown(state, site, receiver);
      const status = context.liveness.isResultUsed(node) ? statusLostIn(summary, site.symbolicValues) : undefined;
      if (status) return [{ state, result: operate(`${call.name}()`, [status]) }];
      return (onlyAnswers(summary) ? askQuestion : applySummary)(state, site, summary, receiver);
    }
    case "value": {
      const target = evaluate(state, callee.value);
      const summary = target.kind === "closure" ? context.lambdaSummary(target.cfg) : undefined;
      if (!summary) return callUnknown(state, site, target);
      // An object that was given a lambda that acquires is an allocator or the like, and no scope guard.
      const isNoGuard = call.role === "destructor" && summary.outcomes.some(acquires);
      return isNoGuard ? [{ state, result: UNKNOWN }] : applySummary(state, site, summary, undefined);
    }
    case "unknown": {
      const thrown = throwFromUnknownCheck(state, site);
      const onward = callee.isCheck ? callCheck(state, site) : callUnknown(state, site, receiver);
      return thrown ? [...onward, thrown] : onward;
    }
  }
}

/** A build with no GPU often has, in a file of its own, a definition that does nothing. */
function withoutStubs(
  candidates: readonly FunctionOutline[],
  { summaryProvider }: Context,
): readonly FunctionOutline[] {
  if (candidates.length !== 2 || candidates[0]?.span.path === candidates[1]?.span.path) return candidates;
  const isStub = (outline: FunctionOutline): boolean => {
    const summary = summaryProvider.extent(outline) === "trivial" ? summaryProvider.summary(outline) : undefined;
    return summary !== undefined && onlyAnswers(summary);
  };
  const real = candidates.filter((outline) => !isStub(outline));
  return real.length === 1 && candidates[0]?.scope.join() === candidates[1]?.scope.join() ? real : candidates;
}

function isMadeHere(symbolic: SymbolicValue): boolean {
  return symbolic.kind === "conjured" && symbolic.origin === "handle";
}

/** A function such as `use_gpu()` has no summary that ties two calls together, and the first may not even have been read. */
function askQuestion(
  state: State,
  site: CallSite,
  summary: Summary,
  receiver: SymbolicValue | undefined,
): Continuation[] {
  const answer = resultOf(site, receiver);
  if (answer.kind !== "operation") return applySummary(state, site, summary, receiver);
  if (state.constraints.where(({ symbolic }) => mentions(symbolic, ({ key }) => key === answer.key)).length > 0)
    return [{ state, result: answer }];
  const ways = applySummary(state, site, summary, receiver);
  return ways.length > 1 ? ways.filter((way) => assume(way.state, operate("==", [answer, way.result]), true)) : ways;
}

/** Reading a callee means reading its callees too, so it is done only where the answer can change a finding. */
function isWorthReading(
  state: State,
  { context, node, call, symbolicValues }: CallSite,
  candidates: readonly FunctionOutline[],
): boolean {
  if (symbolicValues.some((symbolic) => symbolic.kind === "null" || symbolic.kind === "closure" || statusIn(symbolic)))
    return true;
  // A trivial body is cheap to read, and often just gives a field.
  if (
    (context.forSummary || context.liveness.isResultUsed(node)) &&
    candidates.every((outline) => context.summaryProvider.extent(outline) === "trivial")
  )
    return true;
  const hints = candidates.map((outline) => context.summaryProvider.hints(outline));
  if (hints.some(({ opens, allocates }) => opens || allocates)) return true;
  if (
    !context.summaryProvider.prefilters &&
    candidates.some((outline) => givesHandle(context.summaryProvider.summary(outline)))
  )
    return true;
  if (!context.forSummary) {
    // Whether it can fail or throw matters only while something is held or changed.
    return context.isWatched || state.hasFailed || state.followsCallees;
  }
  const mayBeHandle = (symbolic: SymbolicValue): boolean =>
    pointersIn(symbolic).some(
      (pointer) => canMatter(pointer) && !(pointer.kind === "initial" && pointer.location.isObject),
    );

  return (
    call.role !== undefined || symbolicValues.some(mayBeHandle) || hints.some(({ closes, leaves }) => closes || leaves)
  );
}

function givesHandle(summary: Summary | undefined): boolean {
  const entries = summary?.outcomes.flatMap((outcome) => outcome.entries) ?? [];
  return entries.some((entry) => isAcquisition(entry) && !entry.isOrdinaryMemory);
}

/** A check whose definition is unresolved is taken to end the process. */
function callCheck(state: State, site: CallSite): Continuation[] {
  const { name } = site.call;
  const status = site.symbolicValues.map(statusIn).find(Boolean);
  const isKnown = name === MARKERS.expects;
  if (!status) {
    const runsCode = site.symbolicValues.some(({ kind }) => kind === "closure");
    return isKnown || (looksLikeMacro(name) && !isReleaseName(name) && !runsCode)
      ? [{ state, result: resultOf(site, undefined) }]
      : callUnknown(state, site, undefined);
  }
  if (!isKnown) for (const checker of site.context.listeners.unknownCheck) checker.unknownCheck(site);
  const asserted = assertedBy(site);
  const passes = asserted ? assume(state, asserted, true) : assume(state, status, false);
  return passes ? [{ state, result: resultOf(site, undefined) }] : [];
}

export function onlyPrints({ name, arguments: values }: Call): boolean {
  return isLoggerName(name) && values.some(({ kind }) => kind === "nonzero");
}

function callUnknown(state: State, site: CallSite, receiver: SymbolicValue | undefined): Continuation[] {
  const { context, node, call, symbolicValues } = site;

  symbolicValues.forEach((symbolic, at) => readAsText(context, state, symbolic, node, at));
  // An object that is made from a variable's address, such as a guard, sees what is put there later.
  if (call.role === "constructor")
    escape(
      context,
      state,
      symbolicValues.filter(({ kind }) => kind === "address"),
      true,
      node,
    );
  for (const checker of context.listeners.unresolvedCall) checker.unresolvedCall(state, site);
  // The methods of plain data take no ownership of it.
  const mayKeepItself = receiver && (!state.owned(receiver) || state.isOrdinaryMemory(receiver));
  const onlyBorrows = onlyPrints(call) || (call.callee.kind === "unknown" && call.callee.onlyBorrows);
  if (!onlyBorrows) escape(context, state, mayKeepItself ? [receiver, ...symbolicValues] : symbolicValues, false, node);
  forgetPointees(state, site);
  forgetReferents(state, site);
  return [{ state, result: resultOf(site, receiver) }];
}

/** A callee that is not followed may write to what it takes by reference. */
function forgetReferents(state: State, { call, node, symbolicValues }: CallSite): void {
  const parameters = call.callee.kind === "project" ? call.callee.candidates[0]?.parameters : undefined;
  parameters?.forEach(({ type }, at) => {
    const given = call.arguments[at];
    if (!type.isReference || type.isConst || given?.kind !== "read" || symbolicValues[at]?.kind !== "constant") return;
    // `T&&` and `auto&&` take anything, mostly just to hand it on.
    const name = baseName(type);
    const isScalar = name !== "auto" && (PRIMITIVES.has(name) || name.endsWith("_t"));
    if (isScalar) write(state, locate(state, given.place), conjure(node.index, `out${at}`, "value"), node);
  });
}
