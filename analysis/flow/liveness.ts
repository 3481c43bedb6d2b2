import { remembering } from "../remember";
import { successors, type Graph, type Instruction, type Node, type Place, type Value } from "./graph";

/** Fields, globals and callees are followed by name, beside the variables. A remembered string is hashed only once. */
export const labels = {
  field: remembering((name) => `.${name}`),
  global: remembering((name) => `::${name}`),
  call: remembering((name) => `${name}()`),
};

const NO_USES: readonly number[] = [];

/** What later code may still read. The walk forgets the rest, so that more of its states are equal. */
export class Liveness {
  /** How many edges lead to each node. */
  readonly arrivals: Uint32Array;
  private readonly looping: Uint8Array;
  private readonly bits = new Map<string, number>();
  /** Read through a pointer or by a lambda, at times that the graph does not show. */
  private readonly pinned = new Set<number>();
  /** For each label, the index of the last node at which its value can still decide which way a path goes. */
  private readonly lastDecision: Int32Array;
  private readonly words: number;
  private readonly live: Uint32Array;

  constructor({ nodes }: Graph) {
    const uses = nodes.map(({ instruction }) => this.usesOf(instruction));
    const edges = nodes.map((node) => successors(node).map(({ index }) => index));
    const kills = nodes.map(({ instruction }) => this.bits.get(overwritten(instruction) ?? ""));
    this.words = (this.bits.size >> 5) + 1;
    this.live = new Uint32Array(nodes.length * this.words);
    this.arrivals = new Uint32Array(nodes.length);
    this.looping = new Uint8Array(nodes.length);
    edges.forEach((targets, from) => {
      for (const to of targets) {
        (this.arrivals[to] as number)++;
        const isUnwinding = nodes[from]?.instruction.kind === "call" && nodes[from].next?.index !== to;
        if (to <= from && !isUnwinding) this.looping.fill(1, to, from + 1);
      }
    });
    this.solve(edges, uses, kills);
    this.lastDecision = this.findDecisions(nodes, uses);
  }

  isLive(node: Node, label: string): boolean {
    const bit = this.bits.get(label);
    return bit !== undefined && this.isSet(node, bit);
  }

  /** Whether a later branch, result or callee in sight may depend on the value; passing it to a library does not. */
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
        if (callee.kind === "api") return callee.api.setting !== undefined;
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
        if (feedsDecision(node)) for (const bit of uses[node.index] ?? []) last[bit] = Math.max(last[bit] ?? -1, reach);
      }
    }
    for (const bit of this.pinned) last[bit] = nodes.length;
    return last;
  }

  private solve(
    edges: readonly number[][],
    uses: readonly (readonly number[])[],
    kills: readonly (number | undefined)[],
  ): void {
    const { live, words } = this;
    const row = new Uint32Array(words);
    for (let changed = true; changed;) {
      changed = false;
      for (let index = edges.length - 1; index >= 0; index--) {
        row.fill(0);
        for (const to of edges[index] ?? []) {
          for (let word = 0; word < words; word++) (row[word] as number) |= live[to * words + word] as number;
        }
        const kill = kills[index];
        if (kill !== undefined) (row[kill >> 5] as number) &= ~(1 << kill);
        for (const bit of uses[index] ?? []) (row[bit >> 5] as number) |= 1 << bit;
        for (let word = 0; word < words; word++) {
          changed ||= row[word] !== live[index * words + word];
          live[index * words + word] = row[word] as number;
        }
      }
    }
  }

  private usesOf(instruction: Instruction): readonly number[] {
    if (instruction.kind === "skip") return NO_USES;
    const found: number[] = [];
    const use = (label: string, isPinned = false): void => {
      const bit = this.bits.get(label) ?? this.bits.size;
      if (bit === this.bits.size) this.bits.set(label, bit);
      found.push(bit);
      if (isPinned) this.pinned.add(bit);
    };
    const visitPlace = (place: Place, isStored: boolean): void => {
      if (place.kind === "variable") use(place.variable.id, isStored);
      else if (place.kind === "global") use(labels.global(place.name));
      else if (place.kind === "pointee") visit(place.pointer, false);
      else {
        use(labels.field(place.name));
        visit(place.object, false);
      }
    };
    const visit = (value: Value | undefined, isStored: boolean): void => {
      if (value?.kind === "read" || value?.kind === "address")
        visitPlace(value.place, isStored && value.kind === "address");
      else if (value?.kind === "operation") for (const operand of value.operands) visit(operand, isStored);
      else if (value?.kind === "closure") for (const { id } of value.graph.captures) use(id, true);
    };
    switch (instruction.kind) {
      case "assign":
        if (instruction.target.kind !== "variable") visitPlace(instruction.target, false);
        visit(instruction.value, true);
        break;
      case "call":
        use(labels.call(instruction.name));
        if (instruction.callee.kind === "value") visit(instruction.callee.value, false);
        for (const value of [instruction.receiver, ...instruction.arguments])
          visit(value, instruction.role === "constructor");
        break;
      case "branch":
        visit(instruction.condition, false);
        break;
      case "return":
        visit(instruction.value, false);
        break;
      case "escape":
        for (const value of instruction.values) visit(value, true);
    }
    return found;
  }
}

function overwritten(instruction: Instruction): string | undefined {
  if (instruction.kind === "create") return instruction.variable.id;
  if (instruction.kind === "call") return instruction.result?.id;
  return instruction.kind === "assign" && instruction.target.kind === "variable"
    ? instruction.target.variable.id
    : undefined;
}
