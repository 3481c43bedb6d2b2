/** How much a lost resource or an unrestored state matters. */
import {
  isBoundedByProcess,
  likelihoodOf,
  ownerMadeBy,
  type Acquired,
  type Exit,
  type RuleContext,
} from "../../analysis/api/database";
import { cudaApiOf, isCall, isLaunch, withLambdas, type CallNode, type Node } from "../../analysis/api/ir";
import { isHostMemory } from "../../analysis/api/models";
import type { Report } from "../rule";

type Weight = Pick<Report, "severity" | "impact">;

export function weighExit({ project, facts: { cfg } }: RuleContext, source: Node, exit: Exit): Weight {
  const likelihood = likelihoodOf(exit);
  if (likelihood === "inLogger") return { severity: "hint", impact: "low" };
  if (isBoundedByProcess(project, cfg, source, exit)) return { severity: "info", impact: "low" };
  return { impact: likelihood === "deadContext" ? "low" : "high" };
}

/** Memory of the host that owns nothing of the GPU's, and that the function gives to no GPU call. */
export function isPlainHostMemory({ project, facts: { cfg } }: RuleContext, { kind, node, symbol }: Acquired): boolean {
  if (!isHostMemory(kind) || (node.syntax && ownerMadeBy(project, cfg, node.syntax))) return false;
  const reachesGpu = (call: CallNode): boolean => {
    const { callee } = call.instruction;
    return callee.kind === "project"
      ? callee.candidates.some(({ mentions }) => project.relevance.mayHave("calls", mentions))
      : cudaApiOf(call) !== undefined || isLaunch(call);
  };
  return !withLambdas(cfg).some(({ nodes, syntax }) =>
    nodes
      .filter(isCall)
      .some(
        (call) =>
          call !== node &&
          call.syntax &&
          syntax.tokensOf(call.syntax).some(({ text }) => text === symbol) &&
          reachesGpu(call),
      ),
  );
}

export function weighLoss(context: RuleContext, acquired: Acquired, exit: Exit): Weight {
  const weight = weighExit(context, acquired.node, exit);
  return !weight.severity && isPlainHostMemory(context, acquired) ? { severity: "info", impact: "low" } : weight;
}
