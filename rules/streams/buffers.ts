/** The host's side of a queued copy, and the nodes that touch it. */
import { apiOf, isCall, pathKey, valuesIn, type Node, type Place, type Value } from "../../analysis/api/ir";
import { fillsFirstArgument } from "../../analysis/api/models";

/** The access path of what a pointer points to. Undefined for a part that starts at an offset. */
export function bufferAt(pointer: Value | undefined): string | undefined {
  // This is how `data()` of a container is lowered.
  if (pointer?.kind === "operation") {
    const [base, offset] = pointer.operands;
    return pointer.operator === "+" && offset?.kind === "unknown" ? bufferAt(base) : undefined;
  }
  if (pointer?.kind !== "read" && pointer?.kind !== "address") return undefined;
  const { place } = pointer;
  if (pointer.kind === "address" && place.kind === "pointee" && place.indexed && place.slot !== 0) return undefined;
  const key = pathKey(place) + (pointer.kind === "read" ? "*" : "");
  // All elements share one path, so one row of a table cannot be told from another.
  return key.includes("?") || hasElement(place, pointer.kind === "address") ? undefined : key;
}

function hasElement(place: Place, skipsLast: boolean): boolean {
  if (place.kind === "pointee" && place.indexed && !skipsLast) return true;
  const base = place.kind === "field" ? place.object : place.kind === "pointee" ? place.pointer : undefined;
  return (base?.kind === "read" || base?.kind === "address") && hasElement(base.place, false);
}

function isWithin(place: Place, buffer: string): boolean {
  const key = pathKey(place);
  // A pointer to a struct stands for the struct where a field is named.
  const isField = buffer.endsWith("*") && key.startsWith(`${buffer.slice(0, -1)}.`);
  return key === buffer || isField || key.startsWith(`${buffer}.`) || key.startsWith(`${buffer}*`);
}

/** The values whose content the node loads, without those that only lead to an address or a target. */
function loadsOf({ instruction }: Node): Value[] {
  const all = valuesIn(instruction);
  const places = all.flatMap((value) => (value.kind === "address" ? value.place : []));
  if (instruction.kind === "assign") places.push(instruction.target);
  const holders = new Set<Value>();
  for (const place of places) {
    const base = place.kind === "field" ? place.object : place.kind === "pointee" ? place.pointer : undefined;
    if (base?.kind !== "read" || base.place.isPointer) continue;
    holders.add(base);
    places.push(base.place);
  }
  return all.filter((value) => value.kind === "read" && !holders.has(value));
}

function hostAccess(node: Node, buffer: string, at: number): boolean {
  return isCall(node) && apiOf(node)?.accesses === "memory" && bufferAt(node.instruction.arguments[at]) === buffer;
}

export function reads(node: Node, buffer: string): boolean {
  if (node.instruction.kind === "escape") return false;
  return (
    loadsOf(node).some((value) => value.kind === "read" && isWithin(value.place, buffer)) || hostAccess(node, buffer, 1)
  );
}

export function writes(node: Node, buffer: string): boolean {
  const { instruction } = node;
  if (instruction.kind === "assign") return !instruction.isGuess && isWithin(instruction.target, buffer);
  return isCall(node) && fillsFirstArgument(node.instruction.name) && hostAccess(node, buffer, 0);
}

/** The variable is declared anew, or the pointer is given other memory. */
export function rebinds({ instruction, syntax }: Node, buffer: string): boolean {
  if (instruction.kind === "create") return buffer.startsWith(instruction.variable.id);
  if (instruction.kind !== "assign") return false;
  const key = pathKey(instruction.target);
  return key === buffer ? syntax?.field === "declarator" : buffer.startsWith(`${key}*`) || buffer.startsWith(`${key}.`);
}
