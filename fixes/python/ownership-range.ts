/** An obligation, statement by statement: where it begins, where it is settled, and where it is lost. */
import { eventsSince, type Move, type PythonContext, type State } from "../../analysis/api/database";
import { apiOf, isCall, type Node } from "../../analysis/api/ir";
import { isReleaseName } from "../../analysis/api/models";
import { ancestorsOf, descendantsOf, encloses, type SyntaxNode } from "../../analysis/api/syntax";
import { settlingMoves } from "../obligations/obligation";
import { refuse } from "../refusal";
import type { PythonObligation } from "./obligation";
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

export class OwnershipRange {
  readonly source: Source;
  /** The nodes that discharge the obligation or hand it on. */
  readonly settlers: readonly Node[];
  /** Where an exception starts, and where control jumps, while it is owed. */
  readonly raisers: readonly SyntaxNode[];
  readonly jumpers: readonly SyntaxNode[];

  constructor(
    readonly context: PythonContext,
    readonly obligation: PythonObligation,
  ) {
    const { moves, statement } = obligation;
    this.source = new Source(context);
    const settling = settlingMoves(obligation).map(({ from }) => from);
    this.settlers = [...new Set(settling)].filter((node) => !obligation.nodes.includes(node));
    const owing = moves.filter(({ after }) => obligation.isOwed(after));
    const placesOf = (some: readonly Move[]): SyntaxNode[] => [
      ...new Set(some.flatMap(({ from }) => from.syntax ?? [])),
    ];
    this.raisers = placesOf(owing.filter(raises));
    this.jumpers = placesOf(owing.filter(jumps));
    if (ancestorsOf(statement).some(({ type }) => type === "finally_clause")) refuse("it begins in a finally block");
    const closures = descendantsOf(context.cfg.body).filter(({ type }) =>
      /^(?:lambda|function_definition|class_definition)$/.test(type),
    );
    const users = closures.filter((closure) => this.pathsIn([closure]).has(obligation.holder));
    const mayRelease = [...this.pathsIn(users)].some(isReleaseName) || contains(users, /^nonlocal_/);
    if (users.length > 0 && (obligation.isForgotten || mayRelease))
      refuse("a nested function may outlive it, or release it");
  }

  pathsIn(nodes: readonly SyntaxNode[]): Set<string> {
    return pathsIn(this.source.syntax, nodes);
  }

  assignedIn(nodes: readonly SyntaxNode[]): Set<string> {
    return assignedIn(this.source.syntax, nodes);
  }

  statesAt(statement: SyntaxNode, end: "entry" | "exit" = "entry"): State[] {
    const node = this.context.cfg.statements.get(statement)?.[end];
    return this.obligation.moves.filter(({ from }) => from === node).map(({ before }) => before);
  }

  /** Whether a path on which the call failed comes here. */
  mayHaveFailedAt(statement: SyntaxNode, end: "entry" | "exit" = "entry"): boolean {
    const { obligation } = this;
    const hasFailed = (state: State): boolean =>
      !obligation.isOwed(state) &&
      eventsSince(state.trace, 0).some(({ kind, node }) => kind === "fails" && node && obligation.nodes.includes(node));
    return this.statesAt(statement, end).some(hasFailed);
  }

  /** The last of the statements that incur the obligation and check that they did; undefined if it is lost before that is known. */
  get lastCheck(): SyntaxNode | undefined {
    const { statement } = this.obligation;
    for (const one of [statement, ...following(statement)]) {
      if (this.isLeftIn([one]) || this.isSettledIn([one])) return undefined;
      if (one.last >= this.obligation.namedIn.last && !this.mayHaveFailedAt(one, "exit")) return one;
    }
    return undefined;
  }

  isLeftIn(statements: readonly SyntaxNode[]): boolean {
    return [...this.raisers, ...this.jumpers].some((node) => isWithin(statements, node));
  }

  isSettledIn(statements: readonly SyntaxNode[]): boolean {
    return this.settlers.some(({ syntax }) => isWithin(statements, syntax));
  }

  /** The statement around the obligation's own whose block also holds all the nodes. */
  outermostWith(nodes: readonly (SyntaxNode | undefined)[]): SyntaxNode {
    const holdsAll = ({ parent }: SyntaxNode): boolean => nodes.every((node) => parent && encloses(parent, node));
    return statementsAround(this.obligation.statement).find(holdsAll) ?? refuse("no block holds it all");
  }

  /** What may still need the resource: whatever names it or something made from it, and for a context every call. */
  get lastUses(): SyntaxNode[] {
    const { context, obligation } = this;
    const derived = new Set([obligation.holder]);
    const later = descendantsOf(context.cfg.body).filter(({ first }) => first > obligation.statement.last);
    for (const node of later.filter(({ type }) => /^(?:assignment|named_expression)$/.test(type))) {
      const isStatus = (name: string): boolean => this.assignedIn([obligation.statement]).has(name);
      if (overlap(derived, this.pathsIn([node])))
        for (const name of this.assignedIn([node])) if (!isStatus(name)) derived.add(name);
    }
    const owing = new Set(obligation.moves.filter(({ before }) => obligation.isOwed(before)).map(({ from }) => from));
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
      ...(obligation.isAmbient
        ? calls.flatMap(({ syntax }) => (syntax && syntax.first > obligation.statement.last ? syntax : []))
        : []),
    ];
  }

  /** Refuses unless the paths that a clean-up spells mean the same wherever the region may be left. */
  requireStable(paths: ReadonlySet<string>, region: readonly SyntaxNode[]): void {
    if (overlap(paths, this.assignedIn(region))) refuse("what the release needs changes on the way");
  }

  /** Refuses unless a `try` may go around the region. Its clean-up releases or assigns to `touched`. */
  requireRoom(region: readonly SyntaxNode[], touched: Iterable<string> = [this.obligation.holder]): void {
    const handlers = handlersAround(region[0] ?? refuse("there is nothing to protect"));
    if (overlap(touched, this.pathsIn(handlers)) || this.isSettledIn(handlers))
      refuse("a handler further out deals with it too");
    // What the executor took for dead code may release it too.
    const statements = region
      .flatMap(descendantsOf)
      .filter(({ type }) => /^(?:expression|return)_statement$/.test(type));
    const isUnresolved = (statement: SyntaxNode): boolean =>
      statementsAround(statement).at(-1)?.parent === this.context.cfg.body && this.statesAt(statement).length === 0;
    if (this.pathsIn(statements.filter(isUnresolved)).has(this.obligation.holder))
      refuse("code that seems dead uses it");
    if (nestingOf(region) >= MAX_NESTING) refuse("the blocks would nest too deeply");
  }
}
