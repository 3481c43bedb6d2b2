/** Whether a run of statements means the same inside a new block. */
import { partsOf, variableIn, type Node, type Value, type Variable } from "../../../analysis/api/ir";
import { encloses, type SyntaxNode, type Token } from "../../../analysis/api/syntax";
import { nestingOver } from "../../edit/conditionals";
import { covers, isInBlock, requireNoPrefix, type Statement } from "../../edit/statements";
import { refuse, unlessRefused } from "../../refusal";
import type { Body } from "../body";
import { valuesOf, variablesIn } from "../obligations/places";
import { namesDeclaredBy } from "./declared-names";

/** By the first statement and the last. Every obligation of a function asks about much the same runs. */
const verdicts = new WeakMap<Statement, Map<Statement, boolean>>();

export function isMovable(body: Body, first: Statement, last: Statement): boolean {
  const known = verdicts.get(first) ?? new Map<Statement, boolean>();
  verdicts.set(first, known);
  const verdict = known.get(last) ?? unlessRefused(() => requireMovable(body, first, last)) ?? false;
  known.set(last, verdict);
  return verdict;
}

/** A library's call is done with an address when it returns, unless it only queues its work. */
function mayKeepAddress({ instruction }: Node): boolean {
  if (instruction.kind !== "call") return true;
  return instruction.callee.kind !== "api" || instruction.name.includes("Async");
}

/** Nothing at the call shows that a parameter is a reference. */
function mayTakeReference({ instruction }: Node, local: Variable): boolean {
  if (instruction.kind !== "call" || instruction.callee.kind === "api" || instruction.callee.kind === "borrower")
    return false;
  const { callee } = instruction;
  const isByValue = (at: number): boolean =>
    callee.kind === "project" && callee.candidates.every(({ parameters }) => !parameters[at]?.type.isReference);
  return instruction.arguments.some((value, at) => variableIn(value) === local && !isByValue(at));
}

/** Its destructor may matter, or a pointer may lead into it. A struct's field may be an array, whose name is a pointer. */
function mayOutliveItsName({ types, cfg }: Body, local: Variable): boolean {
  const known = types.know(local.type);
  if (!known || local.type?.isArray || (known.category !== "plain" && known.category !== "pointer")) return true;
  const leadsInto = (value: Value): boolean => {
    if (value.kind === "closure") return value.cfg.captures.has(local);
    if (value.kind !== "address" && value.kind !== "read") return false;
    const isPart = known.category === "plain" && value.place.kind !== "variable";
    return (value.kind === "address" || isPart) && variablesIn(value).includes(local);
  };
  const givenBy = ({ instruction }: Node): readonly Value[] =>
    instruction.kind === "assign" ? [instruction.value] : instruction.kind === "branch" ? [] : valuesOf(instruction);
  return cfg.nodes.some(
    (node) => mayTakeReference(node, local) || (mayKeepAddress(node) && givenBy(node).flatMap(partsOf).some(leadsInto)),
  );
}

function requireMovable(body: Body, first: Statement, last: Statement): true {
  // It refuses most runs, and sooner than the other tests have read them.
  requireNoNameHidden(body, first, last);
  const range = { entry: first.entry, exit: last.exit };
  const statements = first.siblings.filter(({ entry }) => covers(range, entry));
  const nesting = nestingOver(body.layout.text, first.span.start, last.span.end);
  if (first.form === "opaque" || last.form === "opaque" || nesting.leavesBranch || nesting.depth !== 0)
    refuse("an #if is in the way");
  requireNoPrefix(first);
  if (
    !isInBlock(first) &&
    (first !== last || (first.form === "written" && first.syntax.type !== "expression_statement"))
  )
    refuse("it is the body of another statement");
  const isJumpedInto = body.isEnteredByJump(range) || body.isNamedUnread("goto", first.start);
  if (statements.slice(1).some(({ hasLabel }) => hasLabel) || isJumpedInto) refuse("a jump would enter the try block");
  if (statements.some(({ syntax }) => syntax.type !== "declaration" && !/_statement$|_loop$/.test(syntax.type)))
    refuse("a type or alias is declared there");
  return true;
}

function requireNoNameHidden(body: Body, first: Statement, last: Statement): void {
  const { tokens } = body.syntax;
  let end = last.syntax.last + 1;
  while (end < tokens.length && body.syntax.token(end).outer.start < last.span.end) end++;
  const isInRest = (offset: number, scope: SyntaxNode): boolean =>
    offset >= last.span.end && offset < body.syntax.token(scope.last).outer.start;
  const isNamedLater = (name: string, scope: SyntaxNode): boolean => {
    const { offsets, indices } = body.usesOf(name);
    return offsets.some((offset) => isInRest(offset, scope)) || indices.some((at) => at >= end && at < scope.last);
  };
  const next = (): number => body.writtenTokens.find(({ start }) => start >= last.span.end)?.start ?? Infinity;
  for (const local of body.locals) {
    const { declaration, name } = local;
    if (!declaration || declaration.first < first.syntax.first || declaration.first >= end) continue;
    const scope = body.scopeOf(local);
    if (!encloses(scope, first.syntax) || scope === first.syntax) continue;
    if (isNamedLater(name, scope) || (isInRest(next(), scope) && mayOutliveItsName(body, local)))
      refuse("a variable would end too early");
  }
  const names = first.block.children
    .filter((statement) => statement.first >= first.syntax.first && statement.first < end)
    .flatMap((statement) => namesDeclaredBy(body, statement));
  // A branch that was not read may declare any name that it is the first to spell after a type.
  const isDeclaredUnread = (token: Token): boolean => {
    const before = body.writtenTokens[body.writtenTokens.indexOf(token) - 1]?.text ?? "";
    const isInside = first.start < token.start && token.start < last.span.end;
    return isInside && body.usesOf(token.text).offsets[0] === token.start && /^[\w*&>]+$/.test(before);
  };
  names.push(...body.unreadNames.filter(isDeclaredUnread).map(({ text }) => text));
  if (names.some((name) => isNamedLater(name, body.scopeAround(first.block)))) refuse("a name would end too early");
}
