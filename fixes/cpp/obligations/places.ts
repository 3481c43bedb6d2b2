/** What the graph's values and places name, compared without an execution. */
import type { Acquired } from "../../../analysis/api/database";
import type { Cfg, Instruction, Node, Place, Value, Variable } from "../../../analysis/api/ir";
import { isReleaseName, isContext, type ResourceKind } from "../../../analysis/api/models";

/** Equal for two spellings of one place. An index that is no constant shows as `[]`. */
export function keyOf(place: Place): string {
  const base = (value: Value): string => (value.kind === "read" ? keyOf(value.place) : "?");
  switch (place.kind) {
    case "variable":
      return `${place.variable.id}/`;
    case "global":
      return `::${place.name}/`;
    case "field":
      return `${base(place.object)}.${place.name}/`;
    case "pointee":
      if (place.pointer.kind === "address") return keyOf(place.pointer.place);
      return `${base(place.pointer)}${place.indexed ? `[${place.slot ?? ""}]` : "*"}/`;
  }
}

/** Whether `outer` is the place `inner`, or one that it is reached through. Any two indices may be equal. */
export function mayLeadTo(outer: string, inner: string): boolean {
  const steps = inner.split("/");
  const mayBeEqual = (one: string, other = ""): boolean =>
    one === other || (other.startsWith("[") && one.startsWith("[") && (one === "[]" || other === "[]"));
  return outer.split("/").every((step, at) => step === "" || mayBeEqual(step, steps[at]));
}

export function variablesIn(value: Value): Variable[] {
  if (value.kind === "operation") return value.operands.flatMap(variablesIn);
  if (value.kind !== "read" && value.kind !== "address") return [];
  const { place } = value;
  if (place.kind === "variable") return [place.variable];
  return place.kind === "global" ? [] : variablesIn(place.kind === "field" ? place.object : place.pointer);
}

export function valuesOf(instruction: Instruction): Value[] {
  switch (instruction.kind) {
    case "call": {
      const { callee, receiver } = instruction;
      return [
        ...instruction.arguments,
        ...(receiver ? [receiver] : []),
        ...(callee.kind === "value" ? [callee.value] : []),
      ];
    }
    case "assign":
      return [instruction.value, { kind: "address", place: instruction.target }];
    case "branch":
      return [instruction.condition];
    case "escape":
      return [...instruction.values];
    case "return":
      return instruction.value ? [instruction.value] : [];
    default:
      return [];
  }
}

/** The places that the node assigns, or gives a callee the address of. */
export function writtenBy({ instruction }: Node): Place[] {
  if (instruction.kind === "assign") return [instruction.target];
  if (instruction.kind === "create") return [{ kind: "variable", variable: instruction.variable }];
  if (instruction.kind !== "call") return [];
  return instruction.arguments.flatMap((value) => (value.kind === "address" ? value.place : []));
}

/** The declaration of a variable with no initializer. */
export function leavesUnset({ instruction, syntax }: Node): boolean {
  const isBare = syntax?.field === "declarator" && syntax.type !== "init_declarator";
  return (
    instruction.kind === "create" || (instruction.kind === "assign" && instruction.value.kind === "unknown" && isBare)
  );
}

export function isRelease({ instruction }: Node): boolean {
  if (instruction.kind !== "call" || instruction.callee.kind !== "api") return false;
  return instruction.callee.api.releases.length > 0 || instruction.callee.api.isTeardown === true;
}

/** Its release ends everything that was made in it, as a context's does. */
export function endsOthers(kind: ResourceKind): boolean {
  return isContext(kind);
}

/** Other resources may be made in it, or of it, so it matters which is released first. */
export function isFoundation({ kind, call }: Acquired): boolean {
  return call.via === "subject" || kind.id === "stream" || endsOthers(kind);
}

/** Also a call of the project's that is named like one. */
export function looksLikeRelease(node: Node): boolean {
  return isRelease(node) || (node.instruction.kind === "call" && isReleaseName(node.instruction.name));
}

/** Taking the call out leaves no variable unused, which `-Werror` would refuse: it names its function, and reads only `kept`. */
export function readsOnly({ syntax }: Cfg, { instruction, syntax: call }: Node, kept: readonly Variable[]): boolean {
  if (!call || instruction.kind !== "call" || instruction.callee.kind === "value") return false;
  const isByName = syntax.token(call.first).text === instruction.name;
  return isByName && instruction.arguments.flatMap(variablesIn).every((variable) => kept.includes(variable));
}
