/** Where an obligation is lost: the statements that leave its scope while it is owed. */
import type { Move } from "../../analysis/api/database";
import type { Node } from "../../analysis/api/ir";
import { encloses, fieldOf } from "../../analysis/api/syntax";
import { covers, type Statement } from "../edit/statements";
import { refuse } from "../refusal";
import type { Body } from "./body";
import type { Obligation } from "./obligations/obligation";

export interface Exit {
  /**
   * `jump`: the statement always leaves, so code can go before it. `check`: a macro returns or jumps if its call fails.
   * `exception`: something in it may throw. `end`: the block ends after it. `overwrite`: it replaces the handle.
   */
  readonly kind: "jump" | "check" | "exception" | "end" | "overwrite";
  readonly statement: Statement;
  readonly node: Node;
}

export function exitAt(body: Body, node: Node): Exit {
  const statement = body.statementOf(node);
  const inside = body.after([statement.entry], (one) => one === statement.exit || !covers(statement, one));
  const { kind } = node.instruction;
  if (!inside.has(statement.exit) && kind !== "call") return { kind: "jump", statement, node };
  return { kind: kind === "call" || kind === "throw" ? "exception" : "check", statement, node };
}

function leaves(body: Body, obligation: Obligation, statement: Statement, { from, to }: Move): boolean {
  const { instruction } = from;
  const isInScope = (other: Statement | undefined): boolean =>
    other !== undefined && other.syntax !== obligation.scope && encloses(obligation.scope, other.syntax);
  if (instruction.kind === "return") return obligation.isDueOnReturn;
  if (instruction.kind === "goto") return !isInScope(body.statements.find(({ entry }) => entry.index > to.index));
  if (instruction.kind === "throw" || (instruction.kind === "call" && to !== from.next))
    return !isInScope(body.tryAround(statement));
  if (from !== statement.entry || !/^(?:break|continue)_statement$/.test(statement.syntax.type)) return false;
  const targets = statement.syntax.type === "break_statement" ? /^(?:for|while|do|switch)_/ : /^(?:for|while|do)_/;
  let loop = statement.syntax.parent;
  while (loop && !targets.test(loop.type)) loop = loop.parent;
  return loop !== undefined && !encloses(obligation.scope, loop);
}

const owedByObligation = new WeakMap<Obligation, ReadonlyMap<Node, readonly Move[]>>();

/** The moves that start with the obligation owed, by their node. */
function owedMoves(obligation: Obligation): ReadonlyMap<Node, readonly Move[]> {
  const known = owedByObligation.get(obligation);
  if (known) return known;
  const byNode = new Map<Node, Move[]>();
  for (const move of obligation.moves) {
    if (obligation.isOwed(move.before) && !byNode.get(move.from)?.push(move)) byNode.set(move.from, [move]);
  }
  owedByObligation.set(obligation, byNode);
  return byNode;
}

/** Whether one of the nodes uses or discharges the obligation while it is owed. */
export function isUsedAt(obligation: Obligation, nodes: Iterable<Node>): boolean {
  return [...nodes].some((node) =>
    owedMoves(obligation)
      .get(node)
      ?.some((move) => obligation.isUsedBy(move)),
  );
}

/** Whether anything uses or discharges the obligation after the node, on the paths on which it is owed. */
export function isUsedAfter(
  obligation: Obligation,
  start: Node,
  isFirstStep: (move: Move) => boolean = () => true,
): boolean {
  const byNode = owedMoves(obligation);
  const reached = new Set(byNode.get(start)?.flatMap((move) => (isFirstStep(move) ? move.to : [])));
  for (const node of reached) {
    if (obligation.overwrites.includes(node)) continue;
    for (const move of byNode.get(node) ?? []) {
      if (obligation.isUsedBy(move)) return true;
      reached.add(move.to);
    }
  }
  return false;
}

export function exitsOf(body: Body, obligation: Obligation): Exit[] {
  const exits = new Map<Node, Exit>();
  const last = body.statements.findLast(({ block }) => block === obligation.scope);
  if (obligation.scope.type !== "compound_statement") refuse("its variable is not declared in a block");
  for (const move of obligation.moves) {
    const { from, after } = move;
    if (exits.has(from)) continue;
    const statement = body.around(from);
    if (!statement || statement.syntax === obligation.scope || !encloses(obligation.scope, statement.syntax)) continue;
    const isEnd = from === last?.exit && obligation.isDueOnReturn;
    if ((!isEnd && !leaves(body, obligation, statement, move)) || !obligation.isOwed(after)) continue;
    // The next round of a loop has a variable of its own, but one that an `#if` declares lasts past the `#endif`.
    const endsVariable = obligation.scope !== body.block && body.scopeAround(obligation.scope) === obligation.scope;
    const isNextRound = endsVariable && from.instruction.kind === "skip";
    const isUsed = isNextRound
      ? isUsedWhileLeaving(body, obligation, from)
      : isUsedAfter(obligation, from, ({ to }) => to === move.to);
    if (isUsed) refuse("something uses it while the function is left");
    exits.set(from, isEnd ? { kind: "end", statement: last, node: from } : exitAt(body, from));
  }
  for (const node of obligation.overwrites) {
    const statement = body.statementOf(node);
    const isDeclaration = statement.syntax.type === "declaration";
    // In the next round of a loop, its declaration makes a variable of its own.
    const declaresAnew = isDeclaration
      ? statement.block === obligation.scope
      : statement.syntax === obligation.scope.parent && isDeclaredInHead(node, statement);
    if (!declaresAnew) exits.set(node, { kind: "overwrite", statement, node });
  }
  return [...exits.values()].sort((one, other) => one.node.index - other.node.index);
}

function isDeclaredInHead({ syntax }: Node, statement: Statement): boolean {
  const declaration = fieldOf(fieldOf(statement.syntax, "condition"), "value");
  return declaration?.type === "declaration" && encloses(declaration, syntax);
}

/** By the destructors that run as the block is left. */
function isUsedWhileLeaving(body: Body, obligation: Obligation, from: Node): boolean {
  const isCleanup = ({ instruction }: Node): boolean =>
    instruction.kind === "call" && instruction.role === "destructor";
  // A guard that can be dismissed is tested first.
  const guards = new Set(body.cfg.nodes.filter(isCleanup).flatMap(({ syntax }) => syntax ?? []));
  const cleanups = body.after([from], (node) => !isCleanup(node) && !(node.syntax && guards.has(node.syntax)));
  return isUsedAt(obligation, [...cleanups].filter(isCleanup));
}
