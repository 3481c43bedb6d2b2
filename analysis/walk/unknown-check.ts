/** The way out that a check whose definition is not found would open, if it threw or returned. */
import { isStatusType } from "../catalog/lookup";
import type { Node } from "../flow/graph";
import { isPythonGraph } from "../python/notes";
import { baseName, wordsOf } from "../syntax/declarators";
import { MARKERS } from "../syntax/mask";
import type { SyntaxNode } from "../syntax/parser";
import type { CallSite } from "./api-call";
import type { Continuation } from "./context";
import { assume } from "./facts";
import type { State } from "./state";
import { NONZERO, UNKNOWN, type Term } from "./terms";
import { assertedBy, statusIn } from "./unseen-checks";

const TELLS_OF_ERROR = /^(?:throw|raise|error|err|exception|fail|failure|fatal)$/;
const ONLY_RECORDS =
  /^(?:log|logger|logf|print|printf|warn|warning|trace|debug|info|set|get|clear|string|str|nothrow)$/;

/** Also one that the function is given, as a check that is a function is. */
function statusOrParameterIn(term: Term): Term | undefined {
  if (term.kind === "operation" && /^(?:!|==)$/.test(term.operator))
    return term.operands.map(statusOrParameterIn).find(Boolean);
  const type = term.kind === "initial" && term.location.kind === "variable" ? term.location.variable.type : undefined;
  return type?.indirections === 0 && isStatusType(baseName(type)) ? term : statusIn(term);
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
function failureAt(site: CallSite): { readonly term: Term; readonly truth: boolean } | undefined {
  const { call, context, node, terms } = site;
  if (call.callee.kind !== "unknown" || call.receiver || call.name === MARKERS.expects) return undefined;
  const { isCheck } = call.callee;
  // Python's lowering knows its checks, and gives no other call out of sight a way to its handlers.
  if (!isCheck && (isPythonGraph(context.graph) || context.liveness.isResultUsed(node))) return undefined;
  const words = wordsOf(call.name);
  if (!isCheck && words.some((word) => ONLY_RECORDS.test(word))) return undefined;
  const status = (isCheck ? terms : terms.slice(0, 1)).map(statusOrParameterIn).find(Boolean);
  const asserted = status && assertedBy(site);
  if (status) return asserted ? { term: asserted, truth: false } : { term: status, truth: true };
  const handles = !isCheck && words.some((word) => TELLS_OF_ERROR.test(word)) && endsBranch(node);
  return handles ? { term: NONZERO, truth: true } : undefined;
}

/** Undefined unless the call is such a check, can fail in this state, and the walk takes those to throw. */
export function throwFromUnknownCheck(state: State, site: CallSite): Continuation | undefined {
  const { context, node, call } = site;
  const failure = failureAt(site);
  const failed = failure && state.clone();
  if (!failed || !assume(failed, failure.term, failure.truth)) return undefined;
  context.observer.mayLeave?.(failed);
  if (!context.knowledge.unknownChecksThrow) return undefined;
  failed.fail({ kind: "mayLeave", span: node.span, name: call.name, node });
  return { state: failed, result: UNKNOWN, throws: true };
}
