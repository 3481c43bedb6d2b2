import type { SummaryProvider } from "../../engine/context";
import { enclosingBlock } from "../../engine/reach";
import type { Binding, State } from "../../engine/state";
import { isThis, pointersIn, type Location, type SymbolicValue } from "../../engine/symbolic-values";
import type { Cfg } from "../../ir/cfg";
import { resourceAt } from "./resources";

/** What outlives the function, if it ends in this state. */
export class Survivors {
  /** Handles that something will release, or that someone can still reach. */
  private readonly safe = new Set<string>();
  /** Objects whose contents outlive the function too. */
  private readonly lasting = new Set<string>();
  private readonly lastingLocations = new Set<string>();

  /** `isAborted`: a constructor is left by an exception, so its object's destructor will not run. */
  constructor(
    private readonly cfg: Cfg,
    private readonly provider: SummaryProvider,
    private readonly state: State,
    roots: readonly SymbolicValue[],
    private readonly isAborted: boolean,
  ) {
    for (const root of roots) this.mark(root, true);
    const pending = new Set<Binding>(state.bindings.values());
    // Each term only grows, so that no gain hides another.
    const progress = (): number => this.lastingLocations.size - pending.size;
    for (let before = -Infinity; before !== progress();) {
      before = progress();
      for (const binding of pending) {
        const outlives = this.outlives(binding.location);
        if (outlives || binding.location.owning) this.mark(binding.value, outlives);
        if (outlives) pending.delete(binding);
      }
    }
  }

  has(handle: SymbolicValue): boolean {
    return this.safe.has(handle.key);
  }

  outlives(location: Location): boolean {
    if (location.kind === "global") return true;
    if (this.lastingLocations.has(location.key)) return true;
    if (location.kind === "variable") return location.variable.cfg !== this.cfg;
    if (this.isLasting(location.object)) return true;
    if (location.kind === "pointee" || location.owner === "plain") return false;
    if (!location.owner) return true;
    const owner = this.provider.classOf(location.owner);
    const isUnfinished = this.isAborted && owner === this.cfg.owner && isThis(location.object);
    return !owner || (!isUnfinished && this.provider.cleansUp(owner, location.name));
  }

  private isLasting(object: SymbolicValue): boolean {
    if (resourceAt(this.state, object)?.status === "released") return false;
    if (this.lasting.has(object.key)) return true;
    if (object.kind === "conjured") return object.origin === "value";
    if (object.kind !== "initial") return true;
    const { location } = object;
    if (location.kind === "variable") return !(this.isAborted && location.variable.role === "this");
    return location.isPointer === true || this.outlives(location);
  }

  private mark(symbolic: SymbolicValue, isLasting: boolean): void {
    for (const pointer of pointersIn(symbolic)) {
      this.safe.add(pointer.key);
      for (const block of enclosingBlock(this.state, pointer)) this.mark(block, isLasting);
      if (pointer.kind === "address") this.lastingLocations.add(pointer.location.key);
      if (!isLasting) continue;
      this.lasting.add(pointer.key);
      if (pointer.kind === "closure") for (const { id } of pointer.cfg.captures) this.lastingLocations.add(id);
    }
  }
}
