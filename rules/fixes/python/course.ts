/** A debt, statement by statement: where it begins, where it is settled, and where it is lost. */
import type { Node } from "../../../analysis/flow/graph";
import { apiOf, isCall } from "../../../analysis/flow/search";
import type { SyntaxNode } from "../../../analysis/syntax/parser";
import { encloses, ancestorsOf, descendantsOf } from "../../../analysis/syntax/tree";
import { RELEASING_NAME } from "../../../analysis/walk/call";
import type { Move } from "../../../analysis/walk/function-facts";
import type { State } from "../../../analysis/walk/state";
import { stepsSince } from "../../../analysis/walk/steps";
import type { PythonContext } from "../../rule";
import { refuse } from "../refusal";
import type { Debt } from "./debt";
import { Source } from "./source";
import {
  assignedIn,
  contains,
  following,
  handlersAround,
  isWithin,
  nestingOf,
  overlap,
  pathsIn,
  statementsAround,
} from "./statements";

/** CPython compiles at most 20 blocks inside each other, and a handler takes up to three. */
const MAX_NESTING = 16;

function raises({ from, to }: Move): boolean {
  const { instruction } = from;
  return instruction.kind === "throw" || (instruction.kind === "call" && to === instruction.onThrow);
}

function jumps({ from }: Move): boolean {
  return from.instruction.kind === "return" || /^(?:break|continue)_statement$/.test(from.syntax?.type ?? "");
}

export class Course {
  readonly source: Source;
  /** The nodes that pay the debt or hand it on. */
  readonly settlers: readonly Node[];
  /** Where an exception starts, and where control jumps, while it is owed. */
  readonly raisers: readonly SyntaxNode[];
  readonly jumpers: readonly SyntaxNode[];

  constructor(
    readonly context: PythonContext,
    readonly debt: Debt,
  ) {
    const { moves, statement } = debt;
    this.source = new Source(context);
    const settling = moves.filter(
      ({ from, before, after }) => debt.isOwed(before) && !debt.isOwed(after) && !debt.nodes.includes(from),
    );
    this.settlers = [...new Set(settling.map(({ from }) => from))];
    const owing = moves.filter(({ after }) => debt.isOwed(after));
    const placesOf = (some: readonly Move[]): SyntaxNode[] => [
      ...new Set(some.flatMap(({ from }) => from.syntax ?? [])),
    ];
    this.raisers = placesOf(owing.filter(raises));
    this.jumpers = placesOf(owing.filter(jumps));
    if (ancestorsOf(statement).some(({ type }) => type === "finally_clause")) refuse("it begins in a finally block");
    const closures = descendantsOf(context.graph.body).filter(({ type }) =>
      /^(?:lambda|function_definition|class_definition)$/.test(type),
    );
    const users = closures.filter((closure) => this.pathsIn([closure]).has(debt.holder));
    const mayRelease =
      [...this.pathsIn(users)].some((path) => RELEASING_NAME.test(path)) || contains(users, /^nonlocal_/);
    if (users.length > 0 && (debt.isForgotten || mayRelease)) refuse("a nested function may outlive it, or release it");
  }

  pathsIn(nodes: readonly SyntaxNode[]): Set<string> {
    return pathsIn(this.source.syntax, nodes);
  }

  assignedIn(nodes: readonly SyntaxNode[]): Set<string> {
    return assignedIn(this.source.syntax, nodes);
  }

  statesAt(statement: SyntaxNode, end: "entry" | "exit" = "entry"): State[] {
    const node = this.context.graph.statements.get(statement)?.[end];
    return this.debt.moves.filter(({ from }) => from === node).map(({ before }) => before);
  }

  /** Whether a path on which the call failed comes here. */
  mayHaveFailedAt(statement: SyntaxNode, end: "entry" | "exit" = "entry"): boolean {
    const { debt } = this;
    const hasFailed = (state: State): boolean =>
      !debt.isOwed(state) &&
      stepsSince(state.trail, 0).some(({ kind, node }) => kind === "fails" && node && debt.nodes.includes(node));
    return this.statesAt(statement, end).some(hasFailed);
  }

  /** The last of the statements that incur the debt and check that they did; undefined if it is lost before that is known. */
  get lastCheck(): SyntaxNode | undefined {
    const { statement } = this.debt;
    for (const one of [statement, ...following(statement)]) {
      if (this.isLeftIn([one]) || this.isSettledIn([one])) return undefined;
      if (one.last >= this.debt.namedIn.last && !this.mayHaveFailedAt(one, "exit")) return one;
    }
    return undefined;
  }

  isLeftIn(statements: readonly SyntaxNode[]): boolean {
    return [...this.raisers, ...this.jumpers].some((node) => isWithin(statements, node));
  }

  isSettledIn(statements: readonly SyntaxNode[]): boolean {
    return this.settlers.some(({ syntax }) => isWithin(statements, syntax));
  }

  /** The statement around the debt's own whose block also holds all the nodes. */
  outermostWith(nodes: readonly (SyntaxNode | undefined)[]): SyntaxNode {
    const holdsAll = ({ parent }: SyntaxNode): boolean => nodes.every((node) => parent && encloses(parent, node));
    return statementsAround(this.debt.statement).find(holdsAll) ?? refuse("no block holds it all");
  }

  /** What may still need the resource: whatever names it or something made from it, and for a context every call. */
  get lastUses(): SyntaxNode[] {
    const { context, debt } = this;
    const derived = new Set([debt.holder]);
    const later = descendantsOf(context.graph.body).filter(({ first }) => first > debt.statement.last);
    for (const node of later.filter(({ type }) => /^(?:assignment|named_expression)$/.test(type))) {
      const isStatus = (name: string): boolean => this.assignedIn([debt.statement]).has(name);
      if (overlap(derived, this.pathsIn([node])))
        for (const name of this.assignedIn([node])) if (!isStatus(name)) derived.add(name);
    }
    const owing = new Set(debt.moves.filter(({ before }) => debt.isOwed(before)).map(({ from }) => from));
    const reached = [...owing].flatMap(({ syntax }) => syntax ?? []);
    const calls = [...owing].filter(
      (node) => isCall(node) && (apiOf(node) ?? node.instruction.callee.kind === "project"),
    );
    const names = later.filter(
      (node) =>
        /^(?:identifier|attribute)$/.test(node.type) &&
        overlap(derived, this.pathsIn([node])) &&
        isWithin(reached, node),
    );
    return [
      ...names,
      ...(debt.isAmbient
        ? calls.flatMap(({ syntax }) => (syntax && syntax.first > debt.statement.last ? syntax : []))
        : []),
    ];
  }

  /** Refuses unless the paths that a clean-up spells mean the same wherever the region may be left. */
  requireStable(paths: ReadonlySet<string>, region: readonly SyntaxNode[]): void {
    if (overlap(paths, this.assignedIn(region))) refuse("what the release needs changes on the way");
  }

  /** Refuses unless a `try` may go around the region. Its clean-up releases or assigns to `touched`. */
  requireRoom(region: readonly SyntaxNode[], touched: Iterable<string> = [this.debt.holder]): void {
    const handlers = handlersAround(region[0] ?? refuse("there is nothing to protect"));
    if (overlap(touched, this.pathsIn(handlers)) || this.isSettledIn(handlers))
      refuse("a handler further out deals with it too");
    // What the walk took for dead code may release it too.
    const statements = region
      .flatMap(descendantsOf)
      .filter(({ type }) => /^(?:expression|return)_statement$/.test(type));
    const isUnseen = (statement: SyntaxNode): boolean =>
      statementsAround(statement).at(-1)?.parent === this.context.graph.body && this.statesAt(statement).length === 0;
    if (this.pathsIn(statements.filter(isUnseen)).has(this.debt.holder)) refuse("code that seems dead uses it");
    if (nestingOf(region) >= MAX_NESTING) refuse("the blocks would nest too deeply");
  }
}
