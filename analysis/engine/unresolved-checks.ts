/** What is taken for granted of unresolved code that is given a status. */
import { read, type Branch, type Cfg, type Node } from "../ir/cfg";
import { apiOf } from "../ir/search";
import { symbolOf } from "../ir/symbol-names";
import {
  asksForFailure,
  asksForSuccess,
  comparisonByName,
  isAssertionName,
  isFailureName,
  isGpuName,
  isSuccessName,
} from "../models/naming";
import { MARKERS } from "../syntax/markers";
import { fieldOf } from "../syntax/parser";
import { ancestorsOf } from "../syntax/tree";
import type { CallSite } from "./call-site";
import { assume, operate } from "./constraints";
import type { State } from "./state";
import { acquires, type Outcome, type Summary } from "./summary-types";
import {
  isCallResult,
  isStatusValue,
  mentions,
  mentionsVariable,
  statusIn,
  subjectOf,
  type SymbolicValue,
} from "./symbolic-values";

/**
 * The status that a resolved callee is given, if all it does is to answer, in a way that its summary does not tie to
 * that status. One that translates by a table is such, and then as good as unresolved.
 */
export function statusLostIn(
  { parameters, outcomes }: Summary,
  symbolicValues: readonly SymbolicValue[],
): SymbolicValue | undefined {
  const at = symbolicValues.findIndex(isStatusValue);
  const id = parameters[at]?.id;
  if (id === undefined || outcomes.length === 0) return undefined;
  const ignoresIt = ({ exit, conditions, result, writes, entries, effects }: Outcome): boolean =>
    exit !== "throw" &&
    [writes, entries].every(({ length }) => length === 0) &&
    effects.every(({ kind }) => kind !== "released" && kind !== "escaped") &&
    ![result, ...conditions.map(({ symbolic }) => symbolic)].some((value) => mentionsVariable(value, id));
  const isConstant = outcomes.every(
    ({ result }) => result.kind === "constant" && result.key === outcomes[0]?.result.key,
  );
  return outcomes.every(ignoresIt) && !isConstant ? symbolicValues[at] : undefined;
}

/** The comparison that an assertion such as `REQUIRE(a == b)` or `CHECK_NE(a, b)` makes. It may expect a failure. */
export function assertedBy({ call: { name, arguments: values }, symbolicValues }: CallSite): SymbolicValue | undefined {
  if (name === MARKERS.expects) return symbolicValues[0];
  // A check that is named after a library takes a comparison for a status.
  if (isGpuName(name)) return undefined;
  const comparison = symbolicValues.length >= 2 ? comparisonByName(name) : undefined;
  if (comparison) return operate(comparison, symbolicValues.slice(0, 2));
  const isComparison = values[0]?.kind === "operation" && /^[=!]=$/.test(values[0].operator);
  return isComparison && isAssertionName(name) ? symbolicValues[0] : undefined;
}

/** A test such as `is_error(status)`, whose meaning cannot be read. */
export interface StatusTest {
  readonly status: SymbolicValue;
  /** Undefined if its name does not tell. */
  readonly isTrueOnFailure: boolean | undefined;
}

export function statusTestIn({ syntax }: Cfg, node: Node, condition: SymbolicValue): StatusTest | undefined {
  const test = mentions(condition, isCallResult) ? testIn(condition) : undefined;
  if (!test || test.isTrueOnFailure !== undefined || !node.syntax) return test;
  // The result is compared with a constant that is named for success, and that lowering has made zero.
  const namesSuccess = syntax.tokensOf(node.syntax).some(({ text }) => isSuccessName(text));
  const isNegated = (value: SymbolicValue): boolean =>
    value.kind === "operation" && value.operator === "!" && !isNegated(value.operands[0] as SymbolicValue);
  return namesSuccess && isCallResult(subjectOf(condition))
    ? { ...test, isTrueOnFailure: !isNegated(condition) }
    : test;
}

/** The way that the branch goes if the status is a failure; undefined if nothing tells. */
export function wayOfFailure(cfg: Cfg, node: Node, branch: Branch, test: StatusTest): Node | undefined {
  if (test.isTrueOnFailure !== undefined) return test.isTrueOnFailure ? branch.whenTrue : branch.whenFalse;
  const name = acquiredBy(test.status);
  const clearing = [branch.whenTrue, branch.whenFalse].find((side) => name !== "" && clears(side, name));
  // A body that works with what the tested call acquires may well be the way of success.
  return clearing ?? (bodyNames(cfg, node, name) ? undefined : branch.handler);
}

/** The first thing that it does is to set the name to null. */
function clears({ instruction, next }: Node, name: string): boolean {
  if (instruction.kind === "skip") return next !== undefined && clears(next, name);
  return (
    instruction.kind === "assign" &&
    instruction.value.kind === "constant" &&
    symbolOf(read(instruction.target)) === name
  );
}

/** The name of what the call that gave this status acquires; may be empty. */
function acquiredBy(status: SymbolicValue): string {
  const call = status.kind === "conjured" ? status.failure?.node : undefined;
  const at = call && apiOf(call)?.acquires[0]?.call.argument;
  return call?.instruction.kind === "call" && at !== undefined ? symbolOf(call.instruction.arguments[at]) : "";
}

export function bodyNames({ syntax }: Cfg, test: Node, name: string): boolean {
  const statement = name ? ancestorsOf(test.syntax).find(({ type }) => type === "if_statement") : undefined;
  const body = fieldOf(statement, "consequence");
  // A check's own body may repeat its argument.
  return body ? syntax.isWritten(body) && syntax.tokensOf(body).some(({ text }) => text === name) : false;
}

/** A callee gives its status through unresolved code, as in `return toResult(status)`. Its outcome tells which it was. */
export function settleWrappedStatus(state: State, node: Node, result: SymbolicValue, outcome: Outcome): void {
  const { exit } = outcome;
  const status = isCallResult(result) && (exit === "failure" || acquires(outcome)) ? testIn(result)?.status : undefined;
  if (status?.kind === "conjured" && status.site === node.index) assume(state, status, exit === "failure");
}

function testIn(symbolic: SymbolicValue): StatusTest | undefined {
  // A field of the result, as a resolved getter gives it.
  if (symbolic.kind === "initial" && symbolic.location.kind === "field") {
    const status = testIn(symbolic.location.object)?.status;
    return status && { status, isTrueOnFailure: undefined };
  }
  if (symbolic.kind !== "operation") return undefined;
  const { operator, operands } = symbolic;
  const inner = operands.map(testIn).find(Boolean);
  if (inner && operator === "!")
    return inner.isTrueOnFailure === undefined ? inner : { ...inner, isTrueOnFailure: !inner.isTrueOnFailure };
  const status = inner?.status ?? (isCallResult(symbolic) ? operands.map(statusIn).find(Boolean) : undefined);
  if (!status) return undefined;
  const other = operands[1];
  if (operator === "==" && other?.kind === "named" && isFailureName(other.name))
    return { status, isTrueOnFailure: true };
  const name = operator.slice(0, -"()".length);
  // `failed(status == 0)` may be either.
  const isPlain = isCallResult(symbolic) && (inner !== undefined || operands.includes(status));
  const isTold = isPlain && (asksForFailure(name) || asksForSuccess(name));
  return { status, isTrueOnFailure: isTold ? asksForFailure(name) : undefined };
}
