/** Executes all paths of a function, in the order of the text, merging states where paths meet. */
import { flatMap, groupBy } from "../base/collections";
import type { Node, Variable } from "../ir/cfg";
import { executeBranch } from "./branch";
import { executeCall } from "./call";
import type { Ending } from "./checker";
import type { Context } from "./context";
import { keepFewDisjuncts, limitDisjuncts } from "./disjunct-limit";
import { escape, readAsText } from "./effects";
import { judgeEndings } from "./exits";
import { contentOf, flagsOf, ownershipOf } from "./fingerprints";
import { age, evaluate, locate, write } from "./memory";
import { join, joinHistory } from "./merge";
import { Pruner } from "./prune";
import { replaceSentinel } from "./sentinels";
import { State } from "./state";
import { TABLES } from "./state-table";
import { canMatter, conjure, isVolatile, variableLocation } from "./symbolic-values";
import type { TraceEvent } from "./trace";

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
  /** Is given an empty state. */
  prepare?(state: State): void;
}

export interface Execution {
  /** If it ran out of budget, these and the checkers' reports come from only some of the paths. */
  readonly endings: readonly Ending[];
  readonly isOutOfBudget: boolean;
  /** Some paths were dropped, to keep their number down. */
  readonly hasDroppedPaths: boolean;
}

export function execute(context: Context, start?: Start): Execution {
  return new Executor(context).run(start ?? { node: context.cfg.nodes[0] as Node });
}

function limitsFor({ forSummary, precision, focus, cfg }: Context): Limits {
  if (forSummary) return FOR_SUMMARY;
  if (!precision) return focus ? FOR_FIX : FOR_REPORT;
  const limits = precision === "reduced" ? REDUCED : MINIMAL;
  return { ...limits, steps: Math.max(limits.steps, cfg.nodes.length * REDUCED_STEPS_PER_NODE) };
}

/** How much has happened on the path that no fingerprint shows. A round that adds to it has shown something new. */
function historyOf(state: State): number {
  let count = state.effects.size;
  for (const { index, rules } of TABLES) if (!rules.distinguish) count += state.tables[index]?.size ?? 0;
  return count;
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
  private readonly endings: Omit<Ending, "isError">[] = [];
  private hasDroppedPaths = false;
  private settledCount = 1;
  private unmerged = 0;
  private cursor = 0;
  private steps = 0;

  constructor(private readonly context: Context) {
    this.limits = limitsFor(context);
    this.visited = new Uint8Array(context.cfg.nodes.length);
    this.waiting = new Array<State[] | undefined>(this.visited.length).fill(undefined);
  }

  run(start: Start): Execution {
    const state = new State(this.context.listeners);
    start.prepare?.(state);
    this.enqueue(state, start.node);
    const isOutOfBudget = !this.explore();
    const { hasDroppedPaths } = this;
    return { endings: judgeEndings(this.context.cfg, this.endings), isOutOfBudget, hasDroppedPaths };
  }

  /** False if it runs out of budget. */
  private explore(): boolean {
    const { context } = this;
    const { nodes } = context.cfg;
    while (this.cursor < nodes.length) {
      const node = nodes[this.cursor] as Node;
      const states = this.waiting[this.cursor];
      this.waiting[this.cursor++] = undefined;
      if (!states) continue;
      if (node.instruction.kind === "loopEnd")
        for (const checker of context.listeners.endLoop) checker.endLoop(context, states, node.instruction.first, node);
      const merged = this.merge(node, states);
      for (const state of merged) this.steps += 1 + state.bindings.size / BINDINGS_PER_STEP;
      if (this.steps > this.limits.steps) return false;
      if (!this.handOn(node, merged)) {
        for (const state of merged) {
          for (const checker of context.listeners.preNode) checker.preNode(context, state, node);
          this.execute(node, state);
        }
      }
      this.visited[node.index] = 1;
    }
    return true;
  }

  /** Most nodes only mark where a statement starts or ends. Unless someone watches, the states pass them together. */
  private handOn({ instruction, next }: Node, states: State[]): boolean {
    const isPlain = instruction.kind === "skip" && next !== undefined && next.instruction.kind !== "exit";
    if (!isPlain || this.context.isWatched || next.index < this.cursor || states.length === 0) return false;
    this.waiting[next.index] = this.waiting[next.index]?.concat(states) ?? states;
    return true;
  }

  private send(state: State, to: Node | undefined): void {
    if (!to) return;
    for (const checker of this.context.listeners.postNode) checker.postNode(this.context, state, to);
    this.enqueue(state, to);
  }

  private enqueue(state: State, to: Node): void {
    if (to.instruction.kind === "exit") return void this.endings.push({ state, by: to.instruction.by });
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
    this.hasDroppedPaths ||= groups.size < count;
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
    const keyOf = (state: State): string => `${contentOf(state)} ${historyOf(state)}`;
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
    const { listeners, liveness } = this.context;
    return role !== "temporary" || listeners.postNode.length > 0 || !next || liveness.isLive(next, id);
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
        if (instruction.repeats) this.loopHeads.add(instruction.whenTrue).add(instruction.whenFalse);
        for (const successor of executeBranch(context, state, node, instruction))
          this.send(successor.state, successor.to);
        return;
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
        const stored = needsIdentity ? conjure(node.index, "", "value") : value;
        const locations = locate(state, instruction.target);
        replaceSentinel(state, locations, stored);
        write(state, locations, stored, node);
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
        if (state.result?.kind === "null") readAsText(context, state, state.result, node, 0);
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
}
