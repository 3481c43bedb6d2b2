/**
 * What a holder may contain at each node, over every path of the graph. The executor is more exact, but leaves out paths
 * that no finding needs; a release that a fix adds runs on those too.
 */
import { memberAt, type Node } from "../../../analysis/api/ir";
import { waysOn } from "../body";
import { declarationOfMember, isFilledWithNull, startsEmpty } from "./initial";
import type { OwnershipRange } from "./ownership-range";
import { isRelease, keyOf, leavesUnset, mayLeadTo, valuesOf, writtenBy } from "./places";

export const UNSET = 1;
export const NULL = 2;
export const OWNED = 4;
/** Released, handed on, or something else altogether. */
export const FOREIGN = 8;
const ALL = 15;
/** The upper bits tell what it contains instead if the acquisition failed. */
const IF_FAILED = 4;

export class Contents {
  private readonly before: Uint8Array;
  private readonly baseReleases: ReadonlySet<Node>;

  constructor(private readonly ownership: OwnershipRange) {
    const { cfg, facts } = ownership.body;
    const reachesHolder = (node: Node): boolean =>
      valuesOf(node.instruction).some(
        (value) =>
          value.kind === "read" &&
          (!ownership.isHolder(value) || (ownership.acquired.call.via === "subject" && !ownership.endings.has(node))) &&
          mayLeadTo(keyOf(value.place), ownership.holder.key),
      );
    const releases = [...cfg.nodes.filter(isRelease), ...facts.resources.flatMap(({ settledAt }) => [...settledAt])];
    this.baseReleases = new Set(releases.filter(reachesHolder));
    this.before = new Uint8Array(cfg.nodes.length);
    this.before[0] = this.atEntry();
    const pending = new Set(cfg.nodes.slice(0, 1));
    for (const node of pending) {
      pending.delete(node);
      for (const next of waysOn(node)) {
        const known = this.before[next.index] ?? 0;
        const merged = known | (next === node.next ? this.after(node) : this.during(node));
        if (merged !== known) pending.add(next);
        this.before[next.index] = merged;
      }
    }
  }

  /** `mayHaveFailed`: the executor got there on a path on which nothing was acquired. */
  at(nodes: readonly Node[], mayHaveFailed: boolean): number {
    const all = nodes.reduce((union, node) => union | this.during(node), 0);
    return (all | (mayHaveFailed ? all >> IF_FAILED : 0)) & ALL;
  }

  onReaching(node: Node): number {
    const all = this.before[node.index] ?? 0;
    return (all | (all >> IF_FAILED)) & ALL;
  }

  /** Whether the node releases the struct or array that the holder is part of. */
  releasesBase(node: Node): boolean {
    return this.baseReleases.has(node);
  }

  /** A call that throws may or may not have done its work. */
  private during(node: Node): number {
    const before = this.before[node.index] ?? 0;
    return node.instruction.kind === "call" && !this.ownership.fills.has(node) ? before | this.after(node) : before;
  }

  private atEntry(): number {
    const { body, holder } = this.ownership;
    const place = holder.isElement ? holder.container?.place : holder.place;
    const member = place && body.cfg.role === "constructor" && !body.cfg.delegates ? memberAt(place) : undefined;
    if (!place || member === undefined) return FOREIGN;
    const { initializer } = (body.cfg.owner && declarationOfMember(body.project, body.cfg.owner, member)) ?? {};
    if (initializer === "none") return startsEmpty(body, place) ? NULL : UNSET;
    return initializer === "null" ? NULL : FOREIGN;
  }

  private after(node: Node): number {
    const { holder, fills, endings, body } = this.ownership;
    const before = this.before[node.index] ?? 0;
    const { instruction } = node;
    if (before === 0) return 0;
    if (fills.has(node)) {
      if (holder.isElement) return before | OWNED;
      // With no driver, even `cudaMalloc` leaves its pointer as it was. Only a result is surely null after a failure.
      const isNulled = instruction.kind !== "call";
      return OWNED | ((isNulled ? NULL : (before | (before >> IF_FAILED)) & ALL) << IF_FAILED);
    }
    if (this.baseReleases.has(node)) return FOREIGN;
    if (endings.has(node)) return before & OWNED ? (before & ~OWNED) | FOREIGN : before;
    const written = writtenBy(node).find((place) => mayLeadTo(keyOf(place), holder.key));
    if (!written || (instruction.kind === "call" && this.onlyReads(node))) return before;
    const isNull =
      instruction.kind === "assign" && instruction.value.kind === "constant" && instruction.value.value === 0;
    const key = keyOf(written);
    if (key === holder.key && !holder.isElement) return leavesUnset(node) ? UNSET : isNull ? NULL : FOREIGN;
    if (key.split("/").length === holder.key.split("/").length) return before | (isNull ? NULL : FOREIGN);
    const isContainer = holder.container !== undefined && key === keyOf(holder.container.place);
    if (instruction.kind === "create")
      return isContainer && startsEmpty(body, written) ? NULL : isContainer ? UNSET : FOREIGN;
    return isContainer && isFilledWithNull(body, node) ? NULL : FOREIGN;
  }

  /** It is given the holder's address, as a launch's parameters are, and leaves the handle where it is. */
  private onlyReads(node: Node): boolean {
    const { ownership } = this;
    const { instruction } = node;
    if (instruction.kind === "call" && instruction.callee.kind === "borrower") return true;
    const moves = ownership.moves.filter(({ from, before }) => from === node && ownership.isOwed(before));
    return moves.length > 0 && moves.every(({ after }) => ownership.isOwed(after));
  }
}
