import { endsProcessOnThrow, failuresIn, type CfgContext, type Failure } from "../../../analysis/api/database";
import { failureTrace } from "../../common/failure-trace";
import type { Report, Rule, Selector } from "../../rule";
import { keepFromThrowing } from "./fix";

function report(context: CfgContext, failure: Failure): Report {
  const { cfg } = context;
  const { node, calls } = failure;
  const name = calls.at(-1)?.name ?? "";
  const where = cfg.role === "destructor" ? cfg.outline.name : `the noexcept function ${cfg.outline.name}`;
  const inside = calls.length > 1 ? ` in ${node.instruction.name}` : "";
  return {
    span: node.syntax ? cfg.syntax.outerSpan(node.syntax) : node.span,
    symbol: node.instruction.name,
    message: `If the ${name}${inside} fails, an exception leaves ${where}, which ends the process`,
    trace: failureTrace(failure, "fails"),
    planFixes: () => keepFromThrowing(context, node),
  };
}

function check(context: CfgContext): Report[] {
  return (endsProcessOnThrow(context.project, context.cfg) ? failuresIn(context.project, context.cfg) : [])
    .filter(({ consequence }) => consequence === "throws")
    .map((failure) => report(context, failure));
}

const selects: Selector = ({ project }, { name, specifiers, mentions }) =>
  (name.startsWith("~") || specifiers.has("noexcept")) && project.relevance.mayHave("calls", mentions);

export const throwInDestructor: Rule = {
  id: "throw-in-destructor",
  severity: "warning",
  summary: "A failed CUDA call throws out of a destructor or other noexcept function.",
  check: (code) => code.in("cpp").cfgs(check, selects),
};
