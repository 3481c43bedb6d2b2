import type { CallSite } from "./call-site";
import { operate } from "./constraints";
import { evaluate, fieldsOf, locate, pointeesOf, readAll } from "./memory";
import type { State } from "./state";
import { isAcquisition, type Summary, type SummaryEntry } from "./summary-types";
import {
  address,
  conjure,
  pointeeLocation,
  UNKNOWN,
  valueSet,
  withTraits,
  type ConjuredSymbol,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";
import { detached } from "./trace";

/** Turns the callee's values into the caller's, as things stand before the call. */
export class Translation {
  constructor(
    private readonly state: State,
    private readonly site: CallSite,
    private readonly summary: Summary,
    private readonly receiver: SymbolicValue | undefined,
    /** What the caller takes over. */
    private readonly entries: readonly SummaryEntry[] = [],
  ) {}

  symbolic(symbolic: SymbolicValue): SymbolicValue {
    switch (symbolic.kind) {
      case "conjured":
        return this.conjure(symbolic);
      case "initial":
        return this.initial(symbolic.location);
      case "address":
        return valueSet(this.locations(symbolic.location).map(address));
      case "operation":
        return operate(
          symbolic.operator,
          symbolic.operands.map((operand) => this.symbolic(operand)),
        );
      case "valueSet":
        return valueSet(symbolic.members.map((member) => this.symbolic(member)));
      default:
        return symbolic;
    }
  }

  locations(location: Location): Location[] {
    if (location.kind === "global") return [location];
    if (location.kind === "variable") return this.summary.isLambda && this.indexOf(location) < 0 ? [location] : [];
    const object = this.symbolic(location.object);
    const found =
      location.kind === "field"
        ? fieldsOf(this.state, object, location.name, location.owner)
        : pointeesOf(object, location.weak ?? false, location.slot);
    const { owning, isPointer, isNumber, isObject } = location;
    return found.map((one) =>
      withTraits(
        one,
        { owning: owning || one.owning, isPointer, isNumber, isObject },
        one.weak || location.weak,
        one.slot,
      ),
    );
  }

  /** The position of the parameter; -1 for anything else. */
  indexOf(root: Location | SymbolicValue): number {
    return root.kind === "variable" ? this.summary.parameters.findIndex(({ id }) => id === root.variable.id) : -1;
  }

  private initial(location: Location): SymbolicValue {
    const at = this.indexOf(location);
    if (location.key === "this" && !this.summary.isLambda) return this.receiver ?? UNKNOWN;
    const implied = location.kind === "variable" ? this.site.call.implied?.get(location.variable.name) : undefined;
    if (implied && !this.summary.parameters[at]?.isReference) return evaluate(this.state, implied);
    if (at < 0) return readAll(this.state, this.locations(location));
    const [value, symbolic = UNKNOWN] = [this.site.call.arguments[at], this.site.symbolicValues[at]];
    if (!this.summary.parameters[at]?.isReference) return symbolic;
    if (value?.kind === "read") return valueSet(locate(this.state, value.place).map(address));
    // A reference to a temporary.
    const temporary = pointeeLocation(conjure(this.site.node.index, `temporary${at}`, "object"));
    this.state.store(temporary, symbolic);
    return address(temporary);
  }

  private conjure(symbolic: ConjuredSymbol): SymbolicValue {
    const { node, call } = this.site;
    const tag = `${symbolic.site}.${symbolic.tag}`;
    const setting = symbolic.setting !== undefined && !isOfLongCallee(this.site) ? symbolic.setting : undefined;
    const failure =
      symbolic.failure &&
      ({
        kind: "fails",
        span: node.span,
        name: call.name,
        node,
        inner: detached([symbolic.failure]),
      } as const);
    // A handle that the caller does not take over belongs to someone else.
    const isPlain = (symbolic.origin === "handle" && !this.isGiven(symbolic)) || setting !== symbolic.setting;
    return conjure(node.index, tag, isPlain ? "value" : symbolic.origin, { failure, setting });
  }

  /** Not by key: the rounds of a loop have different keys in the callee, and share one in the caller. */
  private isGiven({ site, tag }: ConjuredSymbol): boolean {
    return this.entries
      .filter(isAcquisition)
      .some(({ value }) => value.kind === "conjured" && value.site === site && value.tag === tag);
  }
}

/** A long function that notes the current device somewhere does so for its own ends, and not to have it restored. */
function isOfLongCallee({ context, call: { callee } }: CallSite): boolean {
  return (
    callee.kind === "project" && callee.candidates.some((outline) => context.summaryProvider.extent(outline) === "long")
  );
}
