/** Executes all paths of a graph, in the order of the text, merging states where paths meet. */
import { flatMap, groupBy } from "../base/collections";
import type { Branch, Node, Variable } from "../ir/cfg";
import { executeCall } from "./call";
import { assume, truthOf } from "./constraints";
import type { Context } from "./context";
import { keepFewDisjuncts, limitDisjuncts } from "./disjunct-limit";
import { noteEstimate } from "./estimates";
import { contentOf, flagsOf, ownershipOf } from "./fingerprints";
import { askedAboutBy, disown } from "./last-error";
import { finishFilling, finishRelay, finishSweeps, forget, waitsForOthers } from "./loops";
import { age, evaluate, locate, write } from "./memory";
import { join, joinHistory, subjectOf } from "./merge";
import { Pruner } from "./prune";
import { escape, readAsText } from "./resources";
import { State } from "./state";
import { canMatter, conjure, isVolatile, variableLocation, type SymbolicValue } from "./symbolic-values";
import type { TraceEvent } from "./trace";
import { statusTestIn, testedAcquisition, wayOfFailure, wayOfSuccess } from "./unresolved-checks";

interface Limits {
  /**
   * How many states that own the same things are kept apart at a node. Too low forgets which conditions go together,
   * which gives false leaks; too high is slow.
   */
  readonly variants: number;
  /** How many states that own the same things go round a loop again. Too low misses what only a late round does. */
  readonly rounds: number;
  /** How many states that own different things pass a node before `limitDisjuncts` drops some. Too low misses leaks. */
  readonly owners: number;
  /** Ends an execution that would take too long. */
  readonly steps: number;
}

const FOR_REPORT: Limits = { variants: 4, rounds: 2, owners: 10, steps: 50_000 };
const FOR_FIX: Limits = { ...FOR_REPORT, steps: 250_000 };
const REDUCED: Limits = { variants: 2, rounds: 1, owners: 2, steps: 200_000 };
const MINIMAL: Limits = { ...REDUCED, steps: 400_000 };
const FOR_SUMMARY: Limits = { variants: 2, rounds: 1, owners: 6, steps: 6_000 };

/** The steps that a reduced execution is given for each node, where that is more than its limit. */
const REDUCED_STEPS_PER_NODE = 15;

/** How many times `owners` may pass the head of a loop, over all its rounds. */
const OWNERS_PER_LOOP = 2;

/** States are merged where paths meet, once they are this many times as many as after the last merge. */
const GROWTH_BEFORE_MERGE = 1.5;
/** They are also pruned and merged after this many nodes, to keep them small. */
const MERGE_INTERVAL = 64;

/** A large state is slow to copy and compare, so its steps count for more. */
const BINDINGS_PER_STEP = 32;

/** A place to begin other than the function's entry. */
export interface Start {
  readonly node: Node;
  readonly state: State;
}

export class BudgetExceeded extends Error {}

/** Throws `BudgetExceeded`, after which the observer has seen only some of the paths. */
export function execute(context: Context, start?: Start): void {
  new Executor(context).run(start);
}

function limitsFor({ forSummary, precision, focus, cfg }: Context): Limits {
  if (forSummary) return FOR_SUMMARY;
  if (!precision) return focus ? FOR_FIX : FOR_REPORT;
  const limits = precision === "reduced" ? REDUCED : MINIMAL;
  return { ...limits, steps: Math.max(limits.steps, cfg.nodes.length * REDUCED_STEPS_PER_NODE) };
}

/** The states that have passed a node that a later node leads back to. */
interface Passed {
  readonly keys: Set<string>;
  all: State;
}

class Executor {
  private readonly waiting: (State[] | undefined)[];
  private readonly passed = new Map<Node, Map<number, Passed>>();
  private readonly limits: Limits;
  private readonly visited: Uint8Array;
  private readonly loopHeads = new Set<Node>();
  private settledCount = 1;
  private unmerged = 0;
  private cursor = 0;
  private steps = 0;

  constructor(private readonly context: Context) {
    this.limits = limitsFor(context);
    this.visited = new Uint8Array(context.cfg.nodes.length);
    this.waiting = new Array<State[] | undefined>(this.visited.length).fill(undefined);
    this.waiting[0] = [new State()];
  }

  run(start?: Start): void {
    const { nodes } = this.context.cfg;
    if (start) {
      this.waiting[0] = undefined;
      this.send(start.state, start.node);
    }
    while (this.cursor < nodes.length) {
      const node = nodes[this.cursor] as Node;
      const states = this.waiting[this.cursor];
      this.waiting[this.cursor++] = undefined;
      if (!states) continue;
      if (node.instruction.kind === "loopEnd") {
        finishSweeps(states, node.instruction.first, node);
        finishRelay(this.context.cfg, states, node.instruction.first, node);
        finishFilling(states, node.instruction.first, node);
      }
      const merged = this.merge(node, states);
      for (const state of merged) this.steps += 1 + state.bindings.size / BINDINGS_PER_STEP;
      if (this.steps > this.limits.steps) throw new BudgetExceeded();
      if (!this.handOn(node, merged)) {
        for (const state of merged) {
          this.context.observer.visit?.(node, state);
          this.execute(node, state);
        }
      }
      this.visited[node.index] = 1;
    }
  }

  /** Most nodes only mark where a statement starts or ends. Unless someone watches, the states pass them together. */
  private handOn({ instruction, next }: Node, states: State[]): boolean {
    const isPlain = instruction.kind === "skip" && next !== undefined && next.instruction.kind !== "exit";
    if (!isPlain || this.context.observer.visit || next.index < this.cursor || states.length === 0) return false;
    this.waiting[next.index] = this.waiting[next.index]?.concat(states) ?? states;
    return true;
  }

  private send(state: State, to: Node | undefined): void {
    if (!to) return;
    this.context.observer.move?.(to, state);
    if (to.instruction.kind === "exit") return this.context.observer.exit(state, to.instruction.by);
    // An empty array would take room for 17.
    if (!this.waiting[to.index]?.push(state)) this.waiting[to.index] = [state];
    if (to.index >= this.cursor) return;
    this.cursor = to.index;
    if (!this.passed.has(to)) this.passed.set(to, new Map());
  }

  private merge(node: Node, states: State[]): State[] {
    const passed = this.passed.size > 0 ? this.passed.get(node) : undefined;
    // Merging costs far more than a step, so it waits until the states have grown in number or may have in size.
    const hasGrown = states.length > this.settledCount * GROWTH_BEFORE_MERGE;
    const isMeeting = (this.context.liveness.arrivals[node.index] ?? 0) > 1;
    if (
      !passed &&
      !(isMeeting && hasGrown) &&
      states.length <= this.settledCount * 4 &&
      ++this.unmerged < MERGE_INTERVAL
    )
      return states;
    this.unmerged = 0;
    const pruner = new Pruner(this.context, node, states.length);
    for (const state of states) pruner.prune(state);
    this.settledCount = 1;
    if (states.length === 1 && !passed) return states;
    const joinAll = (group: readonly State[]): State => group.reduce((one, other) => join(one, other, node));
    const merged: State[] = [];
    const groups = groupBy(states, ownershipOf);
    const count = groups.size;
    // A fix must know every path, and follows one acquisition only.
    if (!this.context.focus) limitDisjuncts(groups, this.limits.owners);
    const isMinimal = this.context.precision === "minimal";
    if (isMinimal) keepFewDisjuncts(groups);
    if (groups.size < count) this.context.observer.disjunctsDropped?.();
    for (const [key, group] of groups) {
      let variants =
        group.length > 1 ? [...groupBy(group, contentOf).values()].map((same) => same.reduce(joinHistory)) : group;
      if (variants.length > this.limits.variants / groups.size)
        variants = [...groupBy(variants, flagsOf).values()].map(joinAll);
      if (variants.length > (isMinimal ? 1 : Math.max(2, (2 * this.limits.variants) / groups.size)))
        variants = [joinAll(variants)];
      merged.push(...(passed ? flatMap(variants, (state) => this.ifNew(passed, key, state, node) ?? []) : variants));
    }
    this.settledCount = Math.max(1, merged.length);
    return merged;
  }

  /**
   * A loop is followed for a few rounds, after which it has shown all its ways out. States that keep arriving by a
   * backward `goto` may be on their only way out, so they are merged with all before, which also ends.
   */
  private ifNew(passed: Map<number, Passed>, ownership: number, arriving: State, node: Node): State | undefined {
    const earlier = passed.get(ownership);
    const keyOf = (state: State): string => `${contentOf(state)} ${state.effects.size} ${state.undone.length}`;
    if (!earlier) {
      if (!this.context.focus && this.loopHeads.has(node) && passed.size > this.limits.owners * OWNERS_PER_LOOP)
        return undefined;
      passed.set(ownership, { keys: new Set([keyOf(arriving)]), all: arriving.clone() });
      return arriving;
    }
    if (earlier.keys.has(keyOf(arriving))) return undefined;
    if (this.loopHeads.has(node))
      return earlier.keys.size < this.limits.rounds && earlier.keys.add(keyOf(arriving)) ? arriving : undefined;
    earlier.all = join(arriving.clone(), earlier.all, node);
    const state = earlier.keys.size < this.limits.variants ? arriving : earlier.all.clone();
    return earlier.keys.size < earlier.keys.add(keyOf(state)).size ? state : undefined;
  }

  /** A fix looks at results that the code does not. */
  private isReadLater({ id, role }: Variable, { next }: Node): boolean {
    const { observer, liveness } = this.context;
    return role !== "temporary" || observer.move !== undefined || !next || liveness.isLive(next, id);
  }

  private step(kind: TraceEvent["kind"], node: Node, name = ""): TraceEvent {
    return { kind, span: node.span, name, node };
  }

  private execute(node: Node, state: State): void {
    const { context } = this;
    const { instruction } = node;
    const makesValues = instruction.kind === "call" || instruction.kind === "create" || instruction.kind === "assign";

    if (makesValues && this.visited[node.index] && context.liveness.mayRepeat(node)) age(state, node.index);
    switch (instruction.kind) {
      case "branch":
        return this.branch(state, node, instruction);
      case "call":
        for (const { state: after, result, throws } of executeCall(context, state, node, instruction)) {
          if (instruction.result && !throws && this.isReadLater(instruction.result, node))
            write(after, [variableLocation(instruction.result)], result, node);
          if (throws) after.result = undefined;
          this.send(after, throws ? instruction.onThrow : node.next);
        }
        return;
      case "create":
        write(
          state,
          [variableLocation(instruction.variable)],
          conjure(node.index, "", instruction.managed ? "managed" : "object"),
          node,
        );
        break;
      case "assign": {
        const value = evaluate(state, instruction.value);
        const needsIdentity = isVolatile(value) && !canMatter(value) && value.kind !== "nonzero";
        const locations = locate(state, instruction.target);
        write(state, locations, needsIdentity ? conjure(node.index, "", "value") : value, node);
        if (locations[0]) context.observer.written?.(locations[0], value);
        break;
      }
      case "escape":
        escape(
          context,
          state,
          instruction.values.map((value) => evaluate(state, value)),
          instruction.surely,
          node,
        );
        break;
      case "goto":
        state.record(this.step("jumps", node, instruction.label));
        break;
      case "return":
        state.result = instruction.value && evaluate(state, instruction.value);
        if (state.result?.kind === "nullString") readAsText(context, state, state.result, node, 0);
        state.record(this.step(instruction.isExplicit ? "returns" : "ends", node));
        break;
      case "throw":
        if (!instruction.isRethrow) state.fail(this.step("throws", node));
        else state.record(this.step("throws", node));
        break;
      case "catch":
        state.record(this.step("catches", node));
    }
    this.send(state, node.next);
  }

  private branch(state: State, node: Node, branch: Branch): void {
    const { whenTrue, whenFalse, unlikely, repeats } = branch;
    const condition = evaluate(state, branch.condition);
    const test = repeats ? undefined : statusTestIn(state, condition);
    const onFailure = test && wayOfFailure(this.context.cfg, node, branch, test);
    if (test && (onFailure === whenTrue || onFailure === whenFalse))
      return this.fork(state, test.status, onFailure, onFailure === whenTrue ? whenFalse : whenTrue);
    if (repeats) {
      forget(state, condition);
      this.loopHeads.add(whenTrue).add(whenFalse);
    }
    // The list that a loop walks may be known for more rounds than are followed, and the path must still come out.
    const truth = truthOf(state, condition);
    const isOpen = truth === undefined;
    if (repeats && !isOpen && /^(?:address|valueSet)$/.test(subjectOf(condition).kind)) {
      this.send(state.clone(), whenTrue);
      return this.send(state, whenFalse);
    }
    if (repeats && !isOpen && (truth ? whenTrue : whenFalse).index <= node.index && waitsForOthers(state, branch, node))
      return this.branch(state, node, { ...branch, repeats: false });
    if (!isOpen) return this.send(state, truth ? whenTrue : whenFalse);
    if (!repeats && !unlikely) {
      const blamed = branch.handler ? askedAboutBy(this.context.cfg, state, node) : [];
      if (blamed.length > 0) {
        this.send(disown(state.clone(), blamed), branch.handler);
        return this.send(state, branch.handler === whenTrue ? whenFalse : whenTrue);
      }
      const acquired = testedAcquisition(this.context.cfg, state, node);
      const way = acquired && wayOfSuccess(this.context.cfg, node, branch, acquired);
      if (way && assume(state, condition, way === whenTrue)) return this.send(state, way);
      if (test || acquired || state.blurred.has(subjectOf(condition).key)) state.guesses = [...state.guesses, node];
      if (!this.context.forSummary) noteEstimate(this.context.cfg, state, node, condition);
    }
    this.fork(
      state,
      condition,
      whenTrue === unlikely ? undefined : whenTrue,
      whenFalse === unlikely ? undefined : whenFalse,
    );
  }

  private fork(state: State, condition: SymbolicValue, whenTrue: Node | undefined, whenFalse: Node | undefined): void {
    const truth = truthOf(state, condition);
    if (truth !== undefined) return this.send(state, truth ? whenTrue : whenFalse);
    const other = whenTrue && whenFalse ? state.clone() : state;
    if (whenTrue && assume(state, condition, true)) this.send(state, whenTrue);
    if (whenFalse && assume(other, condition, false)) this.send(other, whenFalse);
  }
}
