import { remembering } from "../base/remember";
import type { Cfg, Instruction, Node, Place, Value } from "./cfg";

/** Fields, globals and callees are followed by name, beside the variables. A remembered string is hashed only once. */
export const labels = {
  field: remembering((name) => `.${name}`),
  global: remembering((name) => `::${name}`),
  call: remembering((name) => `${name}()`),
};

const NONE = -1;
const NO_USES: readonly number[] = [];

/** What later code may still read. The executor forgets the rest, so that more of its states are equal. */
export class Liveness {
  /** How many edges lead to each node, counted up to two. */
  readonly arrivals: Uint8Array;
  private readonly looping: Uint8Array;
  private readonly bits = new Map<string, number>();
  /** Read through a pointer or by a lambda, at times that the graph does not show. */
  private readonly pinned = new Set<number>();
  /** For each label, the index of the last node at which its value can still decide which way a path goes. */
  private readonly lastDecision: Int32Array;
  private readonly words: number;
  private readonly live: Uint32Array;

  constructor({ nodes }: Cfg) {
    const uses = nodes.map(({ instruction }) => this.usesOf(instruction));
    this.words = (this.bits.size >> 5) + 1;
    this.live = new Uint32Array(nodes.length * this.words);
    this.arrivals = new Uint8Array(nodes.length);
    this.looping = new Uint8Array(nodes.length);
    const edges = new Int32Array(nodes.length * 2);
    const kills = new Int32Array(nodes.length);
    let leadsBack = false;
    for (const { index, instruction, next } of nodes) {
      const isBranch = instruction.kind === "branch";
      const first = (isBranch ? instruction.whenTrue : next)?.index ?? NONE;
      const second = isBranch
        ? instruction.whenFalse.index
        : instruction.kind === "call"
          ? instruction.onThrow.index
          : NONE;
      this.noteEdge(index, first, false);
      this.noteEdge(index, second, !isBranch && second !== first);
      edges[index * 2] = first;
      edges[index * 2 + 1] = second;
      kills[index] = this.bits.get(overwritten(instruction) ?? "") ?? NONE;
      leadsBack ||= (first !== NONE && first <= index) || (second !== NONE && second <= index);
    }
    while (this.spreadBackwards(edges, uses, kills) && leadsBack);
    this.lastDecision = this.findDecisions(nodes, uses);
  }

  isLive(node: Node, label: string): boolean {
    const bit = this.bits.get(label);
    return bit !== undefined && this.isSet(node, bit);
  }

  /** Whether a later branch, result or resolved callee may depend on the value; passing it to a library does not. */
  decides(node: Node, label: string): boolean {
    const bit = this.bits.get(label);
    return bit !== undefined && (this.lastDecision[bit] as number) >= node.index && this.isSet(node, bit);
  }

  mayRepeat(node: Node): boolean {
    return this.looping[node.index] === 1;
  }

  /** Whether any code looks at what a call returns. Storing it in a variable that is never read does not count. */
  isResultUsed({ instruction, next }: Node): boolean {
    if (instruction.kind !== "call" || !instruction.result || !next) return false;
    if (!this.isLive(next, instruction.result.id)) return false;
    const copy = next.instruction;
    if (copy.kind !== "assign" || copy.value.kind !== "read" || copy.target.kind !== "variable") return true;
    return !next.next || copy.target.variable.role !== "local" || this.isLive(next.next, copy.target.variable.id);
  }

  private isSet({ index }: Node, bit: number): boolean {
    return ((this.live[index * this.words + (bit >> 5)] as number) & (1 << bit)) !== 0 || this.pinned.has(bit);
  }

  private findDecisions(nodes: readonly Node[], uses: readonly (readonly number[])[]): Int32Array {
    const last = new Int32Array(this.bits.size).fill(-1);
    const isLater = (label: string | undefined, index: number): boolean => {
      const bit = this.bits.get(label ?? "");
      return bit !== undefined && (last[bit] as number) >= index;
    };
    const feedsDecision = ({ instruction, index }: Node): boolean => {
      if (instruction.kind === "call") {
        const { callee, result } = instruction;
        if (callee.kind === "api")
          return callee.api.isPure ? isLater(result?.id, index) : callee.api.setting !== undefined;
        return callee.kind === "unknown" || callee.kind === "borrower" ? isLater(result?.id, index) : true;
      }
      if (instruction.kind !== "assign") return instruction.kind === "branch" || instruction.kind === "return";
      const { target } = instruction;
      if (target.kind === "pointee") return !target.indexed;
      return isLater(target.kind === "variable" ? target.variable.id : labels[target.kind](target.name), index);
    };
    // The second round carries decisions around loops.
    for (let round = 0; round < 2; round++) {
      let reach = nodes.length;
      for (const node of nodes.toReversed()) {
        if (!this.mayRepeat(node)) reach = node.index;
        if (uses[node.index] !== NO_USES && feedsDecision(node))
          for (const bit of uses[node.index] ?? []) last[bit] = Math.max(last[bit] ?? -1, reach);
      }
    }
    for (const bit of this.pinned) last[bit] = nodes.length;
    return last;
  }

  private noteEdge(from: number, to: number, isUnwinding: boolean): void {
    if (to === NONE) return;
    this.arrivals[to] = this.arrivals[to] ? 2 : 1;
    if (to <= from && !isUnwinding) this.looping.fill(1, to, from + 1);
  }

  /** One pass over the nodes, each with two places in `edges`. Tells whether anything changed. */
  private spreadBackwards(edges: Int32Array, uses: readonly (readonly number[])[], kills: Int32Array): boolean {
    const { live, words } = this;
    const row = new Uint32Array(words);
    let changed = false;
    for (let index = kills.length - 1; index >= 0; index--) {
      const first = (edges[index * 2] as number) * words;
      const second = (edges[index * 2 + 1] as number) * words;
      for (let word = 0; word < words; word++)
        row[word] =
          (first < 0 ? 0 : (live[first + word] as number)) | (second < 0 ? 0 : (live[second + word] as number));
      const kill = kills[index] as number;
      if (kill !== NONE) (row[kill >> 5] as number) &= ~(1 << kill);
      for (const bit of uses[index] as readonly number[]) (row[bit >> 5] as number) |= 1 << bit;
      for (let word = 0; word < words; word++) {
        changed ||= row[word] !== live[index * words + word];
        live[index * words + word] = row[word] as number;
      }
    }
    return changed;
  }

  private usesOf(instruction: Instruction): readonly number[] {
    if (instruction.kind === "skip") return NO_USES;
    const found: number[] = [];
    switch (instruction.kind) {
      case "assign":
        if (instruction.target.kind !== "variable") this.usePlace(instruction.target, false, found);
        this.useValue(instruction.value, true, found);
        break;
      case "call": {
        const isStored = instruction.role === "constructor";
        this.use(labels.call(instruction.name), false, found);
        if (instruction.callee.kind === "value") this.useValue(instruction.callee.value, false, found);
        this.useValue(instruction.receiver, isStored, found);
        for (const value of instruction.arguments) this.useValue(value, isStored, found);
        break;
      }
      case "branch":
        this.useValue(instruction.condition, false, found);
        break;
      case "return":
        this.useValue(instruction.value, false, found);
        break;
      case "escape":
        for (const value of instruction.values) this.useValue(value, true, found);
    }
    return found;
  }

  private use(label: string, isPinned: boolean, found: number[]): void {
    const bit = this.bits.get(label) ?? this.bits.size;
    if (bit === this.bits.size) this.bits.set(label, bit);
    found.push(bit);
    if (isPinned) this.pinned.add(bit);
  }

  private usePlace(place: Place, isStored: boolean, found: number[]): void {
    if (place.kind === "variable") this.use(place.variable.id, isStored, found);
    else if (place.kind === "global") this.use(labels.global(place.name), false, found);
    else if (place.kind === "pointee") this.useValue(place.pointer, false, found);
    else {
      this.use(labels.field(place.name), false, found);
      this.useValue(place.object, false, found);
    }
  }

  private useValue(value: Value | undefined, isStored: boolean, found: number[]): void {
    if (value?.kind === "read" || value?.kind === "address")
      this.usePlace(value.place, isStored && value.kind === "address", found);
    else if (value?.kind === "operation") {
      // Python's `in` is written as a call, with no instruction of its own.
      if (value.operator.endsWith("()")) this.use(value.operator, false, found);
      for (const operand of value.operands) this.useValue(operand, isStored, found);
    } else if (value?.kind === "closure") for (const { id } of value.cfg.captures) this.use(id, true, found);
  }
}

function overwritten(instruction: Instruction): string | undefined {
  if (instruction.kind === "create") return instruction.variable.id;
  if (instruction.kind === "call") return instruction.result?.id;
  return instruction.kind === "assign" && instruction.target.kind === "variable"
    ? instruction.target.variable.id
    : undefined;
}
