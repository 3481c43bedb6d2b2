/** What a message calls a value. */
import type { Node, Value } from "./cfg";

/** The variable or field that a value is read from or points to, as a message would name it. */
export function symbolOf(value: Value | undefined): string {
  if (value?.kind === "operation") return symbolOf(value.operands[0]);
  if (value?.kind !== "read" && value?.kind !== "address") return "";
  const { place } = value;
  if (place.kind === "pointee") return symbolOf(place.pointer);
  return place.kind === "variable" ? place.variable.name : place.name;
}

/** How many nodes after a call its result is looked for; each cast or `?:` on the way adds a few. */
const RESULT_SEARCH_LENGTH = 8;

/** The variable or field that receives a call's result. */
export function symbolOfResult(call: Node): string {
  let carrier = call.instruction.kind === "call" ? call.instruction.result : undefined;
  let node = call.next;
  for (let count = 0; node && count < RESULT_SEARCH_LENGTH; count++, node = node.next) {
    if (node.instruction.kind !== "assign") continue;
    const { target, value } = node.instruction;
    // A structured binding reads an element of the result.
    const source = value.kind === "read" && value.place.kind === "pointee" ? value.place.pointer : value;
    if (source.kind !== "read" || source.place.kind !== "variable" || source.place.variable !== carrier) continue;
    if (target.kind !== "variable" || target.variable.role !== "temporary")
      return symbolOf({ kind: "read", place: target });
    carrier = target.variable;
  }
  return "";
}
