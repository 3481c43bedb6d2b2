/** The resources that a function returns, and how its caller takes them over. */
import { flatMap } from "../../base/collections";
import type { CallSite } from "../../engine/call-site";
import type { AppliedOutcome, SummaryExit } from "../../engine/checker";
import type { State } from "../../engine/state";
import type { SummaryEntry } from "../../engine/summary-types";
import {
  isInObject,
  isTupleItem,
  pointersIn,
  rootOf,
  type Location,
  type SymbolicValue,
} from "../../engine/symbolic-values";
import { symbolOf, symbolOfResult } from "../../ir/symbol-names";
import { isHostMemory } from "../../models/lookup";
import type { Acquisition } from "../../models/types";
import { acquire, held } from "./resources";

export const NAME = "resources";

export interface ReturnedResource extends SummaryEntry {
  readonly call: Acquisition;
  /** An unresolved function has seen it. */
  readonly mayHaveEscaped: boolean;
}

export function returnedResources(state: State, ending: SummaryExit): ReturnedResource[] {
  // A call that fails is taken to have acquired nothing; what it leaves behind is its own fault.
  if (ending.exit !== "success") return [];
  return flatMap(held(state), ({ handle, acquired: { kind, call, node, inner }, mayEscapeAt }): ReturnedResource[] => {
    const reach = call.via === "subject" ? "none" : ending.reachOf(handle);
    if (reach === "none") return [];
    const name = node.instruction.kind === "call" ? node.instruction.name : "";
    return [
      {
        checker: NAME,
        effect: "acquires",
        kind: kind.id,
        value: handle,
        steps: [{ kind: "acquires", span: node.span, name, inner }],
        isInReceiver: reach === "receiver",
        isOrdinaryMemory: isHostMemory(kind),
        call,
        mayHaveEscaped: mayEscapeAt.length > 0,
      },
    ];
  });
}

/** The field that it is, or that holds the array which it is an element of. */
function fieldNameOf(location: Location | undefined): string | undefined {
  if (!location || !isInObject(location)) return undefined;
  if (location.kind === "field") return location.name;
  return location.object.kind === "initial" ? fieldNameOf(location.object.location) : undefined;
}

export function takeOver(
  state: State,
  { context, node, call }: CallSite,
  { outcome, translation }: AppliedOutcome,
  returned: ReturnedResource,
  handle: SymbolicValue,
): void {
  const holds = (symbolic: SymbolicValue): boolean =>
    pointersIn(symbolic).some(({ key }) => key === returned.value.key);
  const holders = holds(outcome.result)
    ? []
    : outcome.writes.filter(({ value }) => holds(value)).map(({ location }) => location);
  // Of `(module, kernel)`, the first is the module itself, and the second only keeps it alive.
  const items = outcome.writes.filter(({ location }) => isTupleItem(location) && holders.includes(location));
  const item = (items.find(({ value }) => value.key === returned.value.key) ?? items[0])?.location;
  const holder = item ?? holders.find(({ kind }) => kind === "pointee") ?? holders[0];
  // It fills an optional output, which this caller does not ask for.
  if (holder?.kind === "pointee" && translation.symbolic(holder.object).key === "0") return;
  const argument = holder && call.arguments[translation.indexOf(rootOf(holder))];
  // In C++, an item has no name of its own.
  const field = item && !call.unpackedTo ? undefined : fieldNameOf(holder);
  const symbol =
    (item && field ? (call.unpackedTo?.get(field) ?? call.unpackedTo?.get("") ?? "") : field) ??
    (holder?.kind === "variable" ? holder.variable.name : argument ? symbolOf(argument) : symbolOfResult(node));
  // A field of the caller's own argument outlives this function, and what becomes of it is no business of this call.
  const root = holder && field !== undefined ? translation.locations(holder).map(rootOf)[0] : undefined;
  if (!context.forSummary && root?.kind === "variable" && root.variable.role === "parameter") return;
  const kind = context.summaryProvider.resourceKind(returned.kind);
  if (!kind) throw new Error(`A summary names the kind of resource "${returned.kind}", which no model has`);
  const acquired = {
    id: `${node.index}.${field ?? symbol}`,
    node,
    kind,
    call: returned.call,
    symbol,
    argument,
    through: "wrapper",
    isPlacedByCallee: (field !== undefined && !item) || holder?.kind === "variable",
    inner: returned.steps,
  } as const;
  acquire(context, state, handle, acquired, returned.mayHaveEscaped ? [node] : []);
}
