/** Chooses as few try blocks as will catch every exception that loses a debt. */
import type { Variable } from "../../../analysis/flow/graph";
import type { SyntaxNode } from "../../../analysis/syntax/parser";
import { mayThrow, type Body } from "../body";
import type { Debt, Payment } from "../debts/debt";
import { variablesIn } from "../debts/places";
import type { Exit } from "../exits";
import { refuse, unlessRefused } from "../refusal";
import { covers, isInBlock, outwardFrom, requireNoPrefix, type Statement } from "../statements";
import { encloses } from "../../../analysis/syntax/tree";
import { nestingOver } from "../text/conditionals";
import { namesDeclaredBy } from "./declared-names";

export interface Hazard extends Exit {
  readonly debt: Debt;
}

export interface TryBlock {
  readonly first: Statement;
  readonly last: Statement;
  /** The latest debt first. */
  readonly payments: ReadonlyMap<Debt, Payment>;
}

/** Statements after the last that can throw which a block may take in, so that what it declares stays in scope. */
const MAX_EXTENSION = 12;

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

function requireMovable(body: Body, first: Statement, last: Statement): void {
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
  requireNoNameHidden(body, first, last);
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
  const next = body.writtenTokens.find(({ start }) => start >= last.span.end)?.start ?? Infinity;
  for (const local of body.locals) {
    const { declaration, name } = local;
    if (!declaration || declaration.first < first.syntax.first || declaration.first >= end) continue;
    const scope = body.scopeOf(local);
    if (!encloses(scope, first.syntax) || scope === first.syntax) continue;
    if (isNamedLater(name, scope) || (isInRest(next, scope) && mayOutliveItsName(body, local)))
      refuse("a variable would end too early");
  }
  const names = first.block.children
    .filter((statement) => statement.first >= first.syntax.first && statement.first < end)
    .flatMap((statement) => namesDeclaredBy(body, statement));
  if (names.some((name) => isNamedLater(name, body.scopeAround(first.block)))) refuse("a name would end too early");
}

function blockOver(body: Body, first: Statement, last: Statement, hazards: readonly Hazard[]): TryBlock {
  requireMovable(body, first, last);
  const range = { entry: first.entry, exit: last.exit };
  const inside = hazards.filter(({ node }) => covers(range, node));
  const caught = inside.filter(({ node }) => mayThrow(node));
  const debts = [...new Set(caught.map(({ debt }) => debt))].sort((one, other) => other.node.index - one.node.index);
  const nodes = body.nodesOf(range).filter(mayThrow);
  const paysFirst = ({ debt, statement, node }: Hazard): boolean =>
    debts.includes(debt) &&
    !mayThrow(node) &&
    (body.nodesOf(statement).some(mayThrow) || debt.overwrites.includes(node));
  if (inside.some(paysFirst)) refuse("the handler would release it again");
  if (debts.some(({ scope }) => scope === first.syntax || !encloses(scope, first.syntax)))
    refuse("its variable is declared inside");
  const position = { statement: first, side: "before" } as const;
  return { first, last, payments: new Map(debts.map((debt) => [debt, debt.payment({ position, nodes })])) };
}

function withExtension(
  body: Body,
  first: Statement,
  last: Statement,
  hazards: readonly Hazard[],
  limit: number,
): TryBlock {
  const from = last.siblings.indexOf(last);
  const declares = last.siblings
    .slice(last.siblings.indexOf(first), from + 1)
    .some(({ syntax }) => syntax.type === "declaration");
  const further = declares
    ? last.siblings.slice(from, from + MAX_EXTENSION).filter(({ entry }) => entry.index < limit)
    : [];
  for (const end of further) {
    const block = unlessRefused(() => blockOver(body, first, end, hazards));
    if (block) return block;
  }
  return blockOver(body, first, last, hazards);
}

function cover(body: Body, sites: readonly Statement[], depth: number, hazards: readonly Hazard[]): TryBlock[] {
  const outerOf = (site: Statement): Statement => outwardFrom(site).at(-1 - depth) ?? site;
  const outers = [...new Set(sites.map(outerOf))];
  const blocks: TryBlock[] = [];
  for (let at = 0; at < outers.length; at++) {
    const first = outers[at] as Statement;
    const upTo = (end: number): TryBlock =>
      withExtension(body, first, outers[end] as Statement, hazards, outers[end + 1]?.entry.index ?? Infinity);
    const inner = sites.filter((site) => outerOf(site) === first);
    // One statement in an `if` gets the try block to itself. A loop goes inside whole.
    const isBetterInside =
      inner.length === 1 &&
      inner[0] !== first &&
      isInBlock(inner[0] as Statement) &&
      !/^(?:for|while|do)_/.test(first.syntax.type);
    let end = outers.findLastIndex(({ siblings }) => siblings === first.siblings);
    let block: TryBlock | undefined;
    for (; end >= at + Number(isBetterInside) && !block; end--) block = unlessRefused(() => upTo(end));
    if (block) at = end + 1;
    blocks.push(...(block ? [block] : inner.includes(first) ? [upTo(at)] : cover(body, inner, depth + 1, hazards)));
  }
  return blocks;
}

/** `hazards` are all exits of the debts, in the order of the text; the blocks cover those by exception. */
export function tryBlocksFor(body: Body, hazards: readonly Hazard[]): TryBlock[] {
  const sites = [...new Set(hazards.flatMap(({ kind, statement }) => (kind === "exception" ? statement : [])))];
  if (sites.length > 0 && body.layout.isC) refuse("C has no exceptions");
  return cover(
    body,
    sites.sort((one, other) => one.entry.index - other.entry.index),
    1,
    hazards,
  );
}
