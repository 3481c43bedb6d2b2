/** A constructor's calls that the catalog does not know, as its destructor explains them. */
import { statusOf, type CallSite } from "../../engine/call-site";
import type { Checker } from "../../engine/checker";
import { assume, operate } from "../../engine/constraints";
import type { Continuation, InferredModel, SummaryProvider } from "../../engine/context";
import { release } from "../../engine/effects";
import { evaluate, write } from "../../engine/memory";
import type { State } from "../../engine/state";
import { conjure, isSavedSetting, isThis, NONZERO, UNKNOWN, type SymbolicValue } from "../../engine/symbolic-values";
import type { Call } from "../../ir/cfg";
import { symbolOf, symbolOfResult } from "../../ir/symbol-names";
import { someCall } from "../calls";
import { acquire, held } from "../resources/resources";
import { save, set } from "../saved-state/changes";

export const inferredModel: Checker = {
  name: "inferred model",

  isInterested(cfg, _, ofClass) {
    const model = ofClass?.inferredModel;
    return (
      !!model &&
      model.resources.size + model.settings.size > 0 &&
      someCall(cfg, ({ callee }) => callee.kind === "unknown")
    );
  },

  evalCall(state, site) {
    const { context, call } = site;
    const model = context.ofClass?.inferredModel;
    if (model && call.role === "destructor") releaseByGuard(state, site);
    return model && !call.role && isBeyondCatalog(call, context.summaryProvider)
      ? applyModel(state, site, model)
      : undefined;
  },
};

/** A scope guard's lambda is summarised without the model, so its releases are found by their names. */
function releaseByGuard(state: State, { context, call, node }: CallSite): void {
  const action = call.callee.kind === "value" ? evaluate(state, call.callee.value) : undefined;
  if (action?.kind !== "closure") return;
  for (const { acquired, handle } of held(state)) {
    const { through, kind, symbol } = acquired;
    const releases = ({ name, arguments: given }: Call): boolean =>
      name === kind.release[0]?.name && given.some((value) => symbolOf(value) === symbol);
    if (through === "inferred" && someCall(action.cfg, releases))
      release(context, state, handle, { fits: [kind.id], onlyIfItFits: false, node });
  }
}

/** Its body is unresolved, or shows nothing that the catalog knows. */
export function isBeyondCatalog({ callee }: Call, summaryProvider: SummaryProvider): boolean {
  if (callee.kind !== "project") return callee.kind === "unknown" && !callee.isCheck;
  return callee.candidates
    .map((outline) => summaryProvider.hints(outline))
    .every(({ opens, allocates, closes }) => !opens && !allocates && !closes);
}

/** A call that gives a member the value that the destructor releases or sets back. */
function applyModel(state: State, site: CallSite, { resources, settings }: InferredModel): Continuation[] | undefined {
  const { context, node, call, symbolicValues } = site;
  const succeeded = (): Continuation[] => {
    const status = statusOf(site);
    assume(state, status, false);
    return [{ state, result: operate(`${call.name}()`, [status]) }];
  };
  const restored = [...settings.values()].find(
    (kind) => kind.id === call.name && symbolicValues.some((symbolic) => isSavedSetting(symbolic, kind.id)),
  );
  if (restored)
    set(
      state,
      restored,
      UNKNOWN,
      symbolicValues.find((symbolic) => isSavedSetting(symbolic, restored.id)) as SymbolicValue,
      node,
    );
  const released = held(state).find(
    ({ acquired, handle }) =>
      acquired.kind.release[0]?.name === call.name && symbolicValues.some(({ key }) => key === handle.key),
  );
  if (released)
    release(context, state, released.handle, { fits: [released.acquired.kind.id], onlyIfItFits: false, node });
  if (restored || released) return succeeded();

  const at = symbolicValues.findIndex(
    (symbolic) => symbolic.kind === "address" && symbolic.location.kind === "field" && isThis(symbolic.location.object),
  );
  const out = symbolicValues[at];
  const symbol = out ? symbolOf(call.arguments[at]) : symbolOfResult(node);
  const [kind, setting] = [resources.get(symbol), settings.get(symbol)];
  if (!kind && setting?.id !== call.name) return undefined;
  // Whether zero means success is not known, so the result only depends on the status: see `handler` of a branch.
  const failed = state.clone();
  const status = statusOf(site);
  assume(failed, status, true);
  const value = kind ? conjure(node.index, "handle", "handle") : setting && save(state, setting, UNKNOWN, node);
  if (!value) return undefined;
  if (kind) {
    const row = { name: call.name, via: out ? "out" : "result", argument: at } as const;
    acquire(context, state, value, {
      id: `${node.index}.0`,
      node,
      kind,
      call: row,
      symbol,
      argument: call.arguments[at],
      through: "inferred",
    });
  } else if (setting) set(state, setting, UNKNOWN, conjure(node.index, "changed", "value"), node);
  if (out?.kind !== "address") return [{ state, result: value }];
  write(state, [out.location], value, node);
  // Its other pointers come with the handle, as the host's view of a buffer does.
  for (const other of symbolicValues)
    if (other !== out && other.kind === "address" && other.location.isPointer)
      write(state, [other.location], NONZERO, node);
  const failure = context.liveness.isResultUsed(node)
    ? [{ state: failed, result: operate(`${call.name}()`, [status]) }]
    : [];
  return [...succeeded(), ...failure];
}
