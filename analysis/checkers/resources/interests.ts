/** Most functions only use what others have made, and need no execution. */
import type { Prospects, SummaryProvider } from "../../engine/context";
import { isAcquisition, type Outcome } from "../../engine/summary-types";
import type { Call, Cfg, Node } from "../../ir/cfg";
import { rootPlace } from "../../ir/search";
import { isHostLibrary } from "../../models/lookup";
import { callsCuda, callsIn, callsInLambdas, outcomesOf } from "../calls";

function assignsToGlobal({ instruction }: Node): boolean {
  return instruction.kind === "assign" && rootPlace(instruction.target)?.kind === "global";
}

export function mayAcquire(cfg: Cfg, provider: SummaryProvider): boolean {
  // Host memory counts beside CUDA calls, and in a global, where it may be an object that owns something of CUDA's. A
  // wrapper that gives something of CUDA's starts an execution by itself.
  const tracksHost = callsCuda(cfg) || cfg.nodes.some(assignsToGlobal);
  const isConstructor = cfg.role === "constructor";
  const acquires = ({ callee }: Call, isInLambda: boolean): boolean => {
    if (callee.kind === "api")
      return callee.api.acquires.length > 0 && (tracksHost || !isHostLibrary(callee.api.library));
    if (callee.kind !== "project") return false;
    const { candidates } = callee;
    const mayOpen = candidates
      .map((outline) => provider.hints(outline))
      .some(({ opens, allocates }) => opens || (allocates && tracksHost));
    const counts = ({ resource }: Prospects): boolean =>
      resource === "caller" || (resource === "receiver" && (isInLambda || isConstructor));
    if (!mayOpen || !candidates.some((outline) => counts(provider.prospects(outline)))) return false;
    const gives = ({ entries }: Outcome): boolean =>
      entries.some((entry) => isAcquisition(entry) && (isInLambda || !entry.isInReceiver));
    return isConstructor || outcomesOf(candidates, provider).some(gives);
  };
  return callsIn(cfg).some((call) => acquires(call, false)) || callsInLambdas(cfg).some((call) => acquires(call, true));
}
