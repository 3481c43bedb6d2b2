/** What becomes of the resources in one holder: where they are owed, and what ends that. */
import {
  evaluate,
  held,
  locate,
  pointersIn,
  reachableFrom,
  resourceAt,
  Survivors,
  type Acquired,
  type Loss,
  type Move,
  type Resource,
  type ResourceFacts,
  type State,
  type SymbolicValue,
} from "../../../analysis/api/database";
import { apiOf, baseOf, isRepetition, partsOf, type Node, type Value, type Variable } from "../../../analysis/api/ir";
import { endsWithContext, isReleaseName } from "../../../analysis/api/models";
import { encloses, type SyntaxNode } from "../../../analysis/api/syntax";
import { refuse, unlessRefused } from "../../refusal";
import type { Body } from "../body";
import { holdersOf, localAt, type Holder } from "./holder";
import { isRelease, keyOf, mayLeadTo, valuesOf, writtenBy } from "./places";

export class OwnershipRange {
  readonly acquired: Acquired;
  /** It and the other acquisitions of the same kind that fill the holder, such as the two sides of an `if`. */
  readonly resources: readonly ResourceFacts[];
  readonly fills: ReadonlySet<Node>;
  readonly moves: readonly Move[];
  readonly scope: SyntaxNode;
  /** The nodes after which the holder no longer owns it: releases and hand-overs, on paths executed or not. */
  readonly endings = new Set<Node>();
  readonly overwrites: readonly Node[];
  private readonly owedIn = new Map<State, boolean>();
  private readonly ids: ReadonlySet<string>;
  private readonly locations: readonly string[];
  /** The ids of the locals that outlive the holder. */
  private readonly widerLocals: ReadonlySet<string>;
  /** The unresolved calls that are taken to keep it. They are among the endings. */
  readonly keptBy: ReadonlySet<Node>;

  private readonly keptByReturns: ReadonlySet<Node | undefined>;

  /**
   * `isUnfinished`: the holder is a member, which only a throw from the constructor loses. `isOnlyOnError`: the rule
   * found nothing wrong with the paths that succeed.
   */
  constructor(
    readonly body: Body,
    resource: ResourceFacts,
    readonly holder: Holder,
    readonly isUnfinished: boolean,
    isOnlyOnError = false,
  ) {
    this.acquired = resource.acquired;
    const siblings = siblingsOf(body, resource, holder);
    this.resources = [...siblings.keys()].filter((other) => !isRepetition(body.cfg, other.acquired.node));
    this.ids = new Set(this.resources.map(({ acquired }) => acquired.id));
    this.fills = new Set(siblings.values());
    this.keptByReturns = new Set(isOnlyOnError && !isUnfinished ? this.resources.flatMap(returnsThatKeep) : []);
    this.moves = this.resources.flatMap(({ acquired }) => body.movesAround(acquired.node));
    const filled = this.moves.flatMap(({ from, after }) => (this.fills.has(from) ? locate(after, holder.place) : []));
    this.locations = [...new Set(filled.flatMap(({ key, weak }) => (weak && !holder.isElement ? [] : key)))];
    const blocks = holder.variables.flatMap(({ declaration, role }) =>
      role === "local" && declaration && encloses(body.block, declaration) ? (body.blockOwing(declaration) ?? []) : [],
    );
    this.scope = blocks.sort((one, other) => other.first - one.first)[0] ?? body.block;
    const isWider = (local: Variable): boolean =>
      !holder.variables.includes(local) && !encloses(this.scope, local.declaration ?? this.scope);
    this.widerLocals = new Set(body.locals.filter(isWider).map(({ id }) => id));
    const settled = new Set(this.resources.flatMap(({ settledAt }) => [...settledAt]));
    // An unresolved function only borrows if this one, or the destructor, goes on to release.
    const mayEscapeAt = this.resources.flatMap((one) =>
      [...one.mayEscapeAt].filter((node) => node !== one.acquired.node),
    );
    this.keptBy = new Set(
      (isUnfinished ? [] : mayEscapeAt).filter((node) => ![...body.after([node])].some((later) => settled.has(later))),
    );
    this.overwrites = this.findEndings(settled);
    this.requireNoHiddenUse();
  }

  /** The variable or field that is the holder, or that holds its elements. */
  get name(): string {
    return /\w+(?=\W*$)/.exec(this.holder.container?.text ?? this.holder.text)?.[0] ?? "";
  }

  /** Those that the holder holds, whoever else does. */
  heldIn(state: State): Resource[] {
    const own = held(state).filter(({ acquired }) => this.ids.has(acquired.id));
    if (own.length === 0 || this.acquired.call.via === "subject") return own;
    const value = this.valueIn(state);
    const holds = (symbolic: SymbolicValue | undefined, { handle }: Resource): boolean =>
      symbolic !== undefined && pointersIn(symbolic).some(({ key }) => key === handle.key);
    // The executor forgets a variable that is never read again, but not what its fields and elements hold.
    return own.filter(
      (one) => holds(value, one) || this.locations.some((key) => holds(state.bindings.get(key)?.value, one)),
    );
  }

  valueIn(state: State): SymbolicValue {
    return evaluate(state, { kind: "read", place: this.holder.place });
  }

  isOwed(state: State): boolean {
    if (this.keptByReturns.has(state.trace?.step.node)) return false;
    const owed = this.owedIn.get(state) ?? this.holdsUnowned(state);
    this.owedIn.set(state, owed);
    return owed;
  }

  isUsedBy({ from, before }: Move): boolean {
    if (this.endings.has(from)) return true;
    // Releasing the array or struct that holds it, or the memory that it is a registration of, comes after.
    const released = apiOf(from)?.releases[0]?.call.argument;
    const values = valuesOf(from.instruction).filter((_, at) => at !== released);
    if (values.length === 0) return false;
    const symbolicOf = (value: Value): SymbolicValue => evaluate(before, value);
    const followed = values.flatMap(partsOf).flatMap((part) => ("place" in part ? (baseOf(part.place) ?? []) : []));
    const operands = values.flatMap((value) => (value.kind === "operation" ? value.operands : []));
    const reached = reachableFrom(before, [...values, ...operands].map(symbolicOf));
    for (const pointer of followed.map(symbolicOf).flatMap(pointersIn)) reached.set(pointer.key, pointer);
    return this.heldIn(before).some(({ handle }) => pointersIn(handle).some(({ key }) => reached.has(key)));
  }

  /** Whether the value is the holder's own: not a copy, and not computed from it. */
  isHolder(value: Value | undefined): boolean {
    return (value?.kind === "read" || value?.kind === "address") && keyOf(value.place) === this.holder.key;
  }

  private holdsUnowned(state: State): boolean {
    const isSubject = this.acquired.call.via === "subject";
    let fromWider: ReadonlyMap<string, SymbolicValue> | undefined;
    let survivors: Survivors | undefined;
    return this.heldIn(state).some(({ handle, mayEscapeAt }) => {
      if (mayEscapeAt.some((node) => this.keptBy.has(node))) return false;
      if (!isSubject && this.isAloneIn(state, handle)) return true;
      if (!isSubject && (fromWider ??= reachableFrom(state, this.widerValues(state))).has(handle.key)) return false;
      survivors ??= new Survivors(
        this.body.cfg,
        this.body.project.summaryProvider,
        state,
        state.result ? [state.result] : [],
        this.isUnfinished,
      );
      return !survivors.has(handle);
    });
  }

  private widerValues(state: State): SymbolicValue[] {
    const values: SymbolicValue[] = [];
    for (const { location, value } of state.bindings.values())
      if (this.widerLocals.has(location.key)) values.push(value);
    return values;
  }

  /** The usual case, told far faster than by following everything that the state can reach. */
  private isAloneIn({ bindings, result }: State, handle: SymbolicValue): boolean {
    const variable = localAt(this.body, this.holder.place);
    if (!variable || result) return false;
    for (const [key, { location, value }] of bindings) {
      if (value.kind === "closure" || (value.key.includes(variable.id) && value.key.includes("&"))) return false;
      const isTemporary = location.kind === "variable" && location.variable.role === "temporary";
      if (value.key.includes(handle.key) && (location.owning || (key !== variable.id && !isTemporary))) return false;
    }
    return true;
  }

  /** Returns the nodes that overwrite it. */
  private findEndings(settled: ReadonlySet<Node>): Node[] {
    const { holder, endings } = this;
    const overwrites = new Set<Node>();
    const executed = new Set<Node>();
    const isWrite = (node: Node): boolean =>
      this.fills.has(node) || writtenBy(node).some((place) => keyOf(place) === holder.key);
    for (const { from, before, after } of this.moves) {
      if (from.instruction.kind === "skip" || !this.isOwed(before)) continue;
      executed.add(from);
      const isStillHeld = this.heldIn(before).every(({ handle }) => resourceAt(after, handle)?.status !== "released");
      const isReplaced = this.fills.has(from) || this.heldIn(after).length === 0;
      if (isWrite(from) && isReplaced && isStillHeld && !holder.isElement && !settled.has(from)) overwrites.add(from);
      else if (!this.isOwed(after) && !this.fills.has(from)) endings.add(from);
    }
    for (const node of [...settled, ...this.keptBy]) endings.add(node);
    // The executor leaves out some paths, such as those after a failed release. There, any doubt counts as an ending.
    for (const node of this.body.after(this.fills)) {
      if (!executed.has(node) && !this.fills.has(node) && this.mayEnd(node)) endings.add(node);
    }
    return [...overwrites];
  }

  private mayEnd(node: Node): boolean {
    const { instruction } = node;
    const isOwn = (value: Value | undefined): boolean =>
      value?.kind === "read" && mayLeadTo(keyOf(value.place), this.holder.key);
    if (instruction.kind === "assign") return this.isHolder(instruction.value) && instruction.value.kind === "read";
    if (instruction.kind === "return") return isOwn(instruction.value);
    if (instruction.kind !== "call" || instruction.callee.kind === "borrower") return false;
    if (instruction.callee.kind !== "api") return instruction.arguments.some((value) => this.isHolder(value));
    if (instruction.callee.api.isTeardown && endsWithContext(this.acquired)) return true;
    return isRelease(node) && instruction.arguments.some((value) => this.isHolder(value));
  }

  /** An `#if` branch that was not read, or an argument that its macro drops, may release it in another build. */
  private requireNoHiddenUse(): void {
    const { layout, syntax, writtenTokens } = this.body;
    const { name } = this;
    const read = new Set(syntax.tokens.flatMap(({ macro, spelled }) => (macro ? [] : spelled.start)));
    writtenTokens.forEach(({ text, start }, at) => {
      if (text !== name || read.has(start) || start < this.acquired.node.span.start) return;
      const isCopied = /^(?:=|return)$/.test(writtenTokens[at - 1]?.text ?? "") || writtenTokens[at + 1]?.text === "=";
      const callee = /(\w+)\s*\([^()]*$/.exec(layout.text.slice(layout.lineStart(start), start))?.[1] ?? "";
      if (isCopied || isReleaseName(callee)) refuse("code that was not read may release it");
    });
  }
}

/** A mapped handle may be dropped on success, to be found again by its address. That return hands it on. */
function returnsThatKeep({ losses }: ResourceFacts): Node[] {
  const exitOf = ({ steps }: Loss): Node | undefined => steps.at(-1)?.node;
  const kept = losses.filter(({ isError, sawFailure }) => !isError && !sawFailure).map(exitOf);
  return kept.map((node) => {
    const isShared = losses.some((loss) => loss.isError && exitOf(loss) === node);
    const isWritten = node?.instruction.kind === "return" && node.instruction.isExplicit;
    return isWritten && !isShared ? node : refuse("a path that succeeds keeps it, and has no return of its own");
  });
}

/** With the node by which each fills the holder. */
function siblingsOf(body: Body, resource: ResourceFacts, holder: Holder): Map<ResourceFacts, Node> {
  const { acquired } = resource;
  const siblings = new Map<ResourceFacts, Node>();
  for (const other of body.facts.resources.toSorted((a, b) => a.acquired.node.index - b.acquired.node.index)) {
    const { kind, call, symbol, node, through } = other.acquired;
    const isAlike =
      kind === acquired.kind && call.releasedBy === acquired.call.releasedBy && through === acquired.through;
    if (other === resource) siblings.set(other, holder.fill);
    else if (isAlike && symbol === acquired.symbol && (!call.repeats || node.span.start === acquired.node.span.start)) {
      const holders = unlessRefused(() => holdersOf(body, other.acquired));
      // Without its moves, it may be a sibling that the fix would overlook.
      if (!holders && body.hasTooManyPaths) refuse("the function has too many paths");
      const same = holders?.find(({ key, text }) => key === holder.key && text === holder.text);
      if (same) siblings.set(other, same.fill);
    }
  }
  return siblings;
}
