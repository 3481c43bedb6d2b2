/** The way out that a check whose definition is not found would open, if it threw or returned. */
import type { Node } from "../ir/cfg";
import { isStatusType } from "../models/lookup";
import { isErrorHandlerName, isErrorRecorderName } from "../models/naming";
import { baseName } from "../syntax/declarators";
import { MARKERS } from "../syntax/markers";
import type { SyntaxNode } from "../syntax/parser";
import type { CallSite } from "./call-site";
import { assume } from "./constraints";
import type { Context, Continuation } from "./context";
import type { State } from "./state";
import { NONZERO, statusIn, UNKNOWN, variableIn, type SymbolicValue } from "./symbolic-values";
import { assertedBy } from "./unresolved-checks";

/** Also one that the function is given, as a check that is a function is. */
function statusOrParameterIn(symbolic: SymbolicValue): SymbolicValue | undefined {
  if (symbolic.kind === "operation" && /^(?:!|==)$/.test(symbolic.operator))
    return symbolic.operands.map(statusOrParameterIn).find(Boolean);
  const type = variableIn(symbolic)?.type;
  return type?.indirections === 0 && isStatusType(baseName(type)) ? symbolic : statusIn(symbolic);
}

/** The call is the last statement of one side of an `if`, as `Error(…)` is in `if (status) { Error(…); }`. */
function endsBranch({ syntax }: Node): boolean {
  let statement: SyntaxNode | undefined = syntax?.parent;
  while (statement?.type === "binary_expression" && statement.first === syntax?.first) statement = statement.parent;
  if (statement?.type !== "expression_statement") return false;
  while (statement.parent?.type === "compound_statement" && statement.parent.children.at(-1) === statement)
    statement = statement.parent;
  return /^(?:if_statement|else_clause)$/.test(statement.parent?.type ?? "");
}

/** What holds where the call has a failure to deal with; undefined if it is no check, nor the end of one. */
function failureAt(site: CallSite): { readonly symbolic: SymbolicValue; readonly truth: boolean } | undefined {
  const { call, context, node, symbolicValues } = site;
  if (call.callee.kind !== "unknown" || call.receiver || call.name === MARKERS.expects) return undefined;
  const { isCheck } = call.callee;
  // Without macros, lowering can tell the checks, and gives no other unresolved call a way to the handlers.
  if (
    !isCheck &&
    (!context.summaryProvider.languageOf(context.cfg).hasPreprocessor || context.liveness.isResultUsed(node))
  )
    return undefined;
  if (!isCheck && isErrorRecorderName(call.name)) return undefined;
  const status = (isCheck ? symbolicValues : symbolicValues.slice(0, 1)).map(statusOrParameterIn).find(Boolean);
  const asserted = status && assertedBy(site);
  if (status) return asserted ? { symbolic: asserted, truth: false } : { symbolic: status, truth: true };
  const handles = !isCheck && isErrorHandlerName(call.name) && endsBranch(node);
  return handles ? { symbolic: NONZERO, truth: true } : undefined;
}

/** Such a check, here or in a callee, may fail in this state. */
export function noteUnknownCheck(context: Context, failed: State): void {
  context.hasUnknownCheck = true;
  for (const checker of context.listeners.mayLeave) checker.mayLeave(context, failed);
}

/** Undefined unless the call is such a check, can fail in this state, and the executor takes those to throw. */
export function throwFromUnknownCheck(state: State, site: CallSite): Continuation | undefined {
  const { context, node, call } = site;
  const failure = failureAt(site);
  const failed = failure && state.clone();
  if (!failed || !assume(failed, failure.symbolic, failure.truth)) return undefined;
  noteUnknownCheck(context, failed);
  if (!context.summaryProvider.unknownChecksThrow) return undefined;
  failed.fail({ kind: "mayLeave", span: node.span, name: call.name, node });
  return { state: failed, result: UNKNOWN, throws: true };
}
