import { failuresIn, type Failure } from "../../analysis/project/failures";
import { leadsToCudaCall } from "../../analysis/project/leads";
import { failureTrace } from "../failure-trace";
import type { GraphContext, Report, Rule } from "../rule";
import { endsProcessOnThrow } from "../unseen-control";

function report({ graph }: GraphContext, failure: Failure): Report {
  const { node, calls } = failure;
  const name = calls.at(-1)?.name ?? "";
  const where = graph.role === "destructor" ? graph.outline.name : `the noexcept function ${graph.outline.name}`;
  const inside = calls.length > 1 ? ` in ${node.instruction.name}` : "";
  return {
    span: node.syntax ? graph.syntax.outerSpan(node.syntax) : node.span,
    symbol: node.instruction.name,
    message: `If the ${name}${inside} fails, an exception leaves ${where}, which ends the process`,
    trace: failureTrace(failure, "fails"),
  };
}

export const throwInDestructor: Rule = {
  id: "throw-in-destructor",
  severity: "warning",
  summary: "A failed CUDA call throws out of a destructor or other noexcept function.",
  selects: ({ project }, { name, specifiers, mentions }) =>
    (name.startsWith("~") || specifiers.has("noexcept")) && leadsToCudaCall(project, mentions),
  checkGraph: (context) =>
    (endsProcessOnThrow(context.project, context.graph) ? failuresIn(context.project, context.graph) : [])
      .filter(({ consequence }) => consequence === "throws")
      .map((failure) => report(context, failure)),
};
