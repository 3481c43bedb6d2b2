/** What is taken for granted of code out of sight that is given a status. */
import { isFailureName } from "../catalog/lookup";
import type { Branch, Graph, Node } from "../flow/graph";
import { testsResultOf } from "../flow/origins";
import { apiOf } from "../flow/search";
import { MARKERS } from "../syntax/mask";
import { fieldOf } from "../syntax/parser";
import { ancestorsOf } from "../syntax/tree";
import type { CallSite } from "./api-call";
import { assume, operate, truthOf } from "./facts";
import { symbolOf } from "./resources";
import type { Acquired, Resource, State } from "./state";
import type { Outcome, Summary } from "./summary-types";
import { isStatusTerm, isCallResult, type Term } from "./terms";

const ASSERTS = /(?:^|_)(?:d?check|assert|require|verify|ensure|enforce|expects?|test)(?:_(?:true|msg|message))?$/i;
const COMPARES = /_(?:(EQ|EQUAL)|NE)$/i;
/** `CUDA_CHECK(x != cudaSuccess)` takes the comparison for a status. */
const TAKES_STATUS = /cuda|gpu|nccl|(?:^|_)cu(?:_|blas|dnn|fft|file|pti|rand|solver|sparse|tensor|til)/i;
const ASKS_FOR_FAILURE = /(?:^|_|is|has)(?:failed|failure|error|err|bad)$/i;
const ASKS_FOR_SUCCESS = /(?:^|_|is|was)(?:ok|good|succeeded|success|successful)$/i;

export function statusIn(term: Term): Term | undefined {
  if (term.kind === "operation" && /^(?:!|==)$/.test(term.operator)) return term.operands.map(statusIn).find(Boolean);
  return isStatusTerm(term) ? term : undefined;
}

/**
 * The status that a callee in sight is given, if all it does is to answer, in a way that its summary does not tie to
 * that status. One that translates by a table is such, and then as good as out of sight.
 */
export function statusLostIn({ parameters, outcomes }: Summary, terms: readonly Term[]): Term | undefined {
  const at = terms.findIndex(isStatusTerm);
  const id = parameters[at]?.id;
  if (id === undefined || outcomes.length === 0) return undefined;
  const ignoresIt = ({ exit, conditions, result, writes, gifts, changes, effects }: Outcome): boolean =>
    exit !== "throw" &&
    [writes, gifts, changes].every(({ length }) => length === 0) &&
    effects.every(({ kind }) => kind !== "released" && kind !== "kept") &&
    ![result, ...conditions.map(({ term }) => term)].some(({ key }) => key.includes(id));
  const isConstant = outcomes.every(
    ({ result }) => result.kind === "constant" && result.key === outcomes[0]?.result.key,
  );
  return outcomes.every(ignoresIt) && !isConstant ? terms[at] : undefined;
}

/** The comparison that an assertion such as `REQUIRE(a == b)` or `CHECK_NE(a, b)` makes. It may expect a failure. */
export function assertedBy({ call: { name, arguments: values }, terms }: CallSite): Term | undefined {
  if (name === MARKERS.expects) return terms[0];
  if (TAKES_STATUS.test(name)) return undefined;
  const comparison = terms.length >= 2 ? COMPARES.exec(name) : null;
  if (comparison) return operate(comparison[1] ? "==" : "!=", terms.slice(0, 2));
  const isComparison = values[0]?.kind === "operation" && /^[=!]=$/.test(values[0].operator);
  return isComparison && ASSERTS.test(name) ? terms[0] : undefined;
}

/** A test such as `is_error(status)`, whose meaning cannot be read. */
export interface StatusTest {
  readonly status: Term;
  /** Undefined if its name does not tell. */
  readonly isTrueOnFailure: boolean | undefined;
}

export function statusTestIn(state: State, condition: Term): StatusTest | undefined {
  const test = condition.key.includes("()") ? testIn(condition) : undefined;
  return test && truthOf(state, condition) === undefined ? test : undefined;
}

/** The way that the branch goes if the status is a failure; undefined if nothing tells. */
export function wayOfFailure(graph: Graph, node: Node, branch: Branch, test: StatusTest): Node | undefined {
  if (test.isTrueOnFailure !== undefined) return test.isTrueOnFailure ? branch.whenTrue : branch.whenFalse;
  return namesAcquired(graph, node, test.status) ? undefined : branch.handler;
}

/** The body of the `if` works with what the tested call acquires, so it may well be the way of success. */
function namesAcquired(graph: Graph, test: Node, status: Term): boolean {
  const call = status.kind === "fresh" ? status.failure?.node : undefined;
  const at = call && apiOf(call)?.acquires[0]?.call.argument;
  const name = call?.instruction.kind === "call" && at !== undefined ? symbolOf(call.instruction.arguments[at]) : "";
  return bodyNames(graph, test, name);
}

function bodyNames({ syntax }: Graph, test: Node, name: string): boolean {
  const statement = name ? ancestorsOf(test.syntax).find(({ type }) => type === "if_statement") : undefined;
  const body = fieldOf(statement, "consequence");
  // A check's own body may repeat its argument.
  return body ? syntax.isWritten(body) && syntax.tokensOf(body).some(({ text }) => text === name) : false;
}

/**
 * The resource whose acquiring call the branch tests the result of. The call has succeeded, so a test that is still
 * open has a convention that the walk does not know, such as a count or an empty string for success.
 */
export function testedAcquisition(graph: Graph, state: State, test: Node): Acquired | undefined {
  const isTested = ({ acquired }: Resource): boolean =>
    acquired.argument !== undefined && testsResultOf(graph, test, acquired.node);
  return state.held().find(isTested)?.acquired;
}

/** The way that such a test goes after a success; undefined if nothing tells. */
export function wayOfSuccess(graph: Graph, test: Node, branch: Branch, { symbol }: Acquired): Node | undefined {
  const { handler, whenTrue, whenFalse } = branch;
  if (bodyNames(graph, test, symbol)) return undefined;
  return handler === whenTrue ? whenFalse : handler === whenFalse ? whenTrue : undefined;
}

/** A callee gives its status through code out of sight, as in `return toResult(status)`. Its outcome tells which it was. */
export function settleWrappedStatus(state: State, node: Node, result: Term, { exit, gifts }: Outcome): void {
  const status = isCallResult(result) && (exit === "failure" || gifts.length > 0) ? testIn(result)?.status : undefined;
  if (status?.kind === "fresh" && status.site === node.index) assume(state, status, exit === "failure");
}

function testIn(term: Term): StatusTest | undefined {
  // A field of the result, as a getter in sight gives it.
  if (term.kind === "initial" && term.location.kind === "field") {
    const status = testIn(term.location.object)?.status;
    return status && { status, isTrueOnFailure: undefined };
  }
  if (term.kind !== "operation") return undefined;
  const { operator, operands } = term;
  const inner = operands.map(testIn).find(Boolean);
  if (inner && operator === "!")
    return inner.isTrueOnFailure === undefined ? inner : { ...inner, isTrueOnFailure: !inner.isTrueOnFailure };
  const status = inner?.status ?? (isCallResult(term) ? operands.map(statusIn).find(Boolean) : undefined);
  if (!status) return undefined;
  const other = operands[1];
  if (operator === "==" && other?.kind === "named" && isFailureName(other.name))
    return { status, isTrueOnFailure: true };
  const name = operator.slice(0, -"()".length);
  // `failed(status == 0)` may be either.
  const isPlain = isCallResult(term) && (inner !== undefined || operands.includes(status));
  const isTold = isPlain && (ASKS_FOR_FAILURE.test(name) || ASKS_FOR_SUCCESS.test(name));
  return { status, isTrueOnFailure: isTold ? ASKS_FOR_FAILURE.test(name) : undefined };
}
