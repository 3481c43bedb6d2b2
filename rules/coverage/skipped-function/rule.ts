import type { FunctionFacts, SkippedFunction } from "../../../analysis/api/database";
import type { Node } from "../../../analysis/api/ir";
import { isHostLibrary, libraryFunction } from "../../../analysis/api/models";
import type { Finding } from "../../finding";
import type { Rule } from "../../rule";

export const skippedFunction: Rule = {
  id: "skipped-function",
  severity: "info",
  summary: "A function could not be analysed in full, so it may have faults that are not reported.",
  // It tells where the other rules could not run, so the runner calls `reportSkipped` after them. It asks for
  // the execution, which no other rule may be on to do.
  check: (code) => code.functions(() => []),
};

export function reportSkipped({ name, span, reason }: SkippedFunction): Finding {
  const { id: rule, severity } = skippedFunction;
  const message = `\`${name}\` is not fully checked, because ${reason}`;
  return { rule, severity, impact: "low", span, symbol: name, message, trace: [], fixes: [] };
}

/** What the executor left out although it came to an end, as the reason of a `SkippedFunction`. */
export function whyIncomplete({ cfg, resources, isPartial }: FunctionFacts): string | undefined {
  if (isPartial) return "it has too many paths";
  const namesCudaCall = ({ syntax }: Node): boolean =>
    (syntax ? cfg.syntax.tokensOf(syntax) : []).some(({ text }, at, tokens) => {
      const api = tokens[at + 1]?.text === "(" ? libraryFunction(text) : undefined;
      return api !== undefined && !isHostLibrary(api.library);
    });
  const isHiding = (node: Node): boolean =>
    node.instruction.kind === "escape" &&
    node.instruction.isSyntaxError === true &&
    (namesCudaCall(node) || resources.some(({ settledAt }) => settledAt.has(node)));
  return cfg.nodes.some(isHiding) ? "a statement that concerns the GPU has a syntax error" : undefined;
}
