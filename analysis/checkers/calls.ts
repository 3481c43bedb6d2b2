/** A function's calls, by which each checker tells whether it is worth executing. */
import { flatMap } from "../base/collections";
import type { SummaryProvider } from "../engine/context";
import type { Outcome } from "../engine/summary-types";
import type { Call, Cfg, Node } from "../ir/cfg";
import { withLambdas } from "../ir/search";
import { isHostLibrary } from "../models/lookup";
import type { FunctionOutline } from "../syntax/outline-types";

export function callsCuda({ nodes, lambdas }: Cfg): boolean {
  const isCuda = ({ instruction }: Node): boolean => {
    if (instruction.kind !== "call") return false;
    const { callee } = instruction;
    return callee.kind === "api"
      ? !isHostLibrary(callee.api.library)
      : callee.kind === "borrower" && callee.isLaunch === true;
  };
  return nodes.some(isCuda) || lambdas.some(callsCuda);
}

export function callsIn({ nodes }: Cfg): Call[] {
  return flatMap(nodes, ({ instruction }) => (instruction.kind === "call" ? instruction : []));
}

/** Those of its lambdas, if it may call one itself. */
export function callsInLambdas(cfg: Cfg): Call[] {
  const callsLambdas = cfg.lambdas.length > 0 && callsIn(cfg).some(({ callee }) => callee.kind === "value");
  return callsLambdas ? flatMap(flatMap(cfg.lambdas, withLambdas), callsIn) : [];
}

export function someCall(cfg: Cfg, test: (call: Call) => boolean): boolean {
  return callsIn(cfg).some(test) || callsInLambdas(cfg).some(test);
}

export function outcomesOf(candidates: readonly FunctionOutline[], provider: SummaryProvider): Outcome[] {
  return flatMap(candidates, (outline) => provider.summary(outline)?.outcomes ?? []);
}
