import { statusCallOf, writtenCallee, type CfgContext } from "../../../analysis/api/database";
import { isCall, type CallNode } from "../../../analysis/api/ir";
import { describesStatus, isQuery } from "../../../analysis/api/models";
import { ancestorsOf, fieldOf, flatMap, MARKERS, type PlacedToken } from "../../../analysis/api/syntax";
import type { Report, Rule } from "../../rule";
import { takeCallOut } from "./fix";

/** The first token of the `assert` that has the call in its condition. */
function assertionAround({ cfg }: CfgContext, node: CallNode): PlacedToken | undefined {
  return ancestorsOf(node.syntax)
    .filter(({ type }) => type === "conditional_expression")
    .map(({ first }) => cfg.syntax.token(first))
    .find(({ macro }) => macro?.name === "assert");
}

/** A macro on the way to `assert` has another definition, which a release build may use. */
function hasOtherDefinition({ project: { files }, path }: CfgContext, { hidden }: PlacedToken): boolean {
  for (let outer = hidden?.rest; outer; outer = outer.rest) {
    const { name } = outer;
    const paths = new Set([path, ...files.inReach(path, files.index.definers.get(name).macro)]);
    if (flatMap([...paths], (file) => files.directives.get(file).macros.get(name) ?? []).length > 1) return true;
  }
  return false;
}

function isDebugOnly({ cfg: { syntax } }: CfgContext, node: CallNode): boolean {
  const isDebugSetting = ({ text }: PlacedToken): boolean => text.startsWith(MARKERS.setting) && text.includes("DEBUG");
  return ancestorsOf(node.syntax).some((outer) => {
    const condition = outer.type === "if_statement" ? fieldOf(outer, "condition") : undefined;
    return condition !== undefined && syntax.tokensOf(condition).some(isDebugSetting);
  });
}

function report(context: CfgContext, node: CallNode): Report[] {
  const assertion = assertionAround(context, node);
  const api = assertion && statusCallOf(context.project, node);
  // Asking how things stand is what an assertion is for.
  if (!assertion || !api || describesStatus(api) || isQuery(api) || api.readsLastError === true) return [];
  if (hasOtherDefinition(context, assertion) || isDebugOnly(context, node)) return [];
  if (context.project.files.textMatches(context.path, (text) => /^[ \t]*#\s*undef\s+NDEBUG\b/m.test(text))) return [];
  const copies = context.cfg.nodes.filter(isCall).filter(({ span }) => span.start === node.span.start);
  if (copies.some((copy) => copy.instruction.name === api.name && !assertionAround(context, copy))) return [];
  return [
    {
      span: node.span,
      symbol: api.name,
      message: `${writtenCallee(context.project, context.cfg, node)} is inside an assert, so a build with NDEBUG never calls it`,
      trace: [],
      impact: "high",
      planFixes: () => takeCallOut(context, node, api),
    },
  ];
}

function check(context: CfgContext): Report[] {
  return flatMap(context.cfg.nodes.filter(isCall), (node) => report(context, node));
}

export const callInAssert: Rule = {
  id: "call-in-assert",
  severity: "warning",
  summary: "A CUDA call inside an assert vanishes under NDEBUG.",
  check: (code) => code.in("cpp").cfgs(check),
};
