/**
 * What a callee's summary may hold, told from the graphs of the functions that lead to CUDA. A summary takes an execution,
 * and those of all the helpers on the way, only to show of most callees that they keep to themselves what they make.
 */
import type { Prospects, SummaryProvider } from "../engine/context";
import { viewpointOf, type Symbols } from "../frontends/cpp/resolve/symbols";
import { isNumber, Types } from "../frontends/cpp/resolve/types";
import { isPythonFunction } from "../frontends/python/definitions";
import type { Call, Cfg } from "../ir/cfg";
import { isCall, placeIn, rootPlace, withLambdas } from "../ir/search";
import { changesSetting, savesSetting } from "../models/lookup";
import { baseName, type Type } from "../syntax/declarators";

export const NO_PROSPECTS: Prospects = {
  resource: "none",
  saved: "none",
  changesSetting: false,
  changesBracket: false,
};

export function prospectsOf(cfg: Cfg, deeper: SummaryProvider, symbols: Symbols): Prospects {
  let [acquires, saves, sets, changesBracket] = [false, false, false, false];
  for (const { nodes } of withLambdas(cfg)) {
    for (const { instruction: call } of nodes.filter(isCall)) {
      const { callee } = call;
      if (callee.kind === "api") {
        acquires ||= callee.api.acquires.length > 0;
        saves ||= savesSetting(callee.api);
        sets ||= changesSetting(callee.api);
        changesBracket ||= callee.api.bracket !== undefined;
      }
      for (const outline of callee.kind === "project" ? callee.candidates : []) {
        const hints = deeper.hints(outline);
        if (!hints.opens && !hints.allocates && !hints.saves) continue;
        const inner = deeper.prospects(outline);
        acquires ||= inner.resource === "caller" || (inner.resource === "receiver" && mayBeOnItself(call));
        // A guard that is only local can still be asked what it has saved.
        saves ||= inner.saved === "caller" || (inner.saved === "receiver" && (mayBeOnItself(call) || !!call.role));
        // What a guard changes is its own business.
        sets ||= inner.changesSetting && !call.role;
        changesBracket ||= inner.changesBracket && !call.role;
      }
    }
  }
  const reach = (acquires || saves) && canHandOut(cfg, symbols) ? "caller" : cfg.owner ? "receiver" : "none";
  return { resource: acquires ? reach : "none", saved: saves ? reach : "none", changesSetting: sets, changesBracket };
}

function mayBeOnItself({ receiver }: Call): boolean {
  const place = placeIn(receiver);
  const root = rootPlace(place);
  return place?.kind !== "field" && root?.kind === "variable" && root.variable.role === "this";
}

/** Whether its result or a parameter can carry a handle or a device to the caller. */
function canHandOut({ outline, role, returnType, parameters }: Cfg, symbols: Symbols): boolean {
  if (isPythonFunction(outline)) return true;
  const types = new Types(symbols, viewpointOf(outline));
  const returnsNothing = returnType?.indirections === 0 && /^(?:void|bool)$/.test(baseName(returnType));
  const mayTakeOne = (written: Type | undefined): boolean => {
    const known = types.know(written);
    if (!written || !known) return true;
    if (known.type.indirections > 0 || known.category === "foreign") return true;
    return written.isReference ? !written.isConst : !isNumber(known) && known.category !== "string";
  };
  return (role === "function" && !returnsNothing) || parameters.some(({ type }) => mayTakeOne(type));
}
