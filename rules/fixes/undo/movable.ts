/** Whether a run of statements means the same inside a new block. */
import type { Variable } from "../../../analysis/flow/graph";
import type { SyntaxNode } from "../../../analysis/syntax/parser";
import { encloses } from "../../../analysis/syntax/tree";
import type { Body } from "../body";
import { variablesIn } from "../debts/places";
import { refuse, unlessRefused } from "../refusal";
import { covers, isInBlock, requireNoPrefix, type Statement } from "../statements";
import { nestingOver } from "../text/conditionals";
import { namesDeclaredBy } from "./declared-names";

/** By the first statement and the last. Every debt of a function asks about much the same runs. */
const verdicts = new WeakMap<Statement, Map<Statement, boolean>>();

export function isMovable(body: Body, first: Statement, last: Statement): boolean {
  const known = verdicts.get(first) ?? new Map<Statement, boolean>();
  verdicts.set(first, known);
  const verdict = known.get(last) ?? unlessRefused(() => requireMovable(body, first, last)) ?? false;
  known.set(last, verdict);
  return verdict;
}

/** Its destructor may matter, or a pointer may lead to it. */
function mayOutliveItsName({ types, graph }: Body, local: Variable): boolean {
  const known = types.know(local.type);
  const isPointedTo = graph.nodes.some(
    ({ instruction }) =>
      instruction.kind === "assign" &&
      instruction.value.kind === "address" &&
      variablesIn(instruction.value).includes(local),
  );
  return isPointedTo || local.type?.isArray === true || (known?.category !== "plain" && known?.category !== "pointer");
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
  if (statements.slice(1).some(({ hasLabel }) => hasLabel) || body.isEnteredByJump(range))
    refuse("a jump would enter the try block");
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
  if (names.some((name) => isNamedLater(name, body.scopeAround(first.block)))) refuse("a name would end too early");
}
