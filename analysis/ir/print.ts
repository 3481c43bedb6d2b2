/** A control-flow graph as text, for people who work on the analysis. */
import type { Cfg, Node, Place, Value } from "./cfg";

function printPlace(place: Place): string {
  switch (place.kind) {
    case "variable":
      return place.variable.id;
    case "global":
      return `::${place.name}`;
    case "field":
      return `${printValue(place.object)}.${place.name}`;
    case "pointee":
      return place.indexed ? `${printValue(place.pointer)}[${place.slot ?? ""}]` : `*${printValue(place.pointer)}`;
  }
}

function printValue(value: Value): string {
  switch (value.kind) {
    case "constant":
      return `${value.value}`;
    case "named":
      return value.name;
    case "read":
      return printPlace(value.place);
    case "address":
      return `&${printPlace(value.place)}`;
    case "operation":
      return `${value.operator}(${printValues(value.operands)})`;
    default:
      return `<${value.kind}>`;
  }
}

function printValues(values: readonly Value[]): string {
  return values.map(printValue).join(", ");
}

/** The first node from here on that does anything. */
function target(node: Node): number {
  return node.instruction.kind === "skip" && node.next ? target(node.next) : node.index;
}

function printInstruction({ instruction }: Node): string {
  switch (instruction.kind) {
    case "call": {
      const { result, receiver, name, callee, onThrow } = instruction;
      const call = `${receiver ? `${printValue(receiver)}.` : ""}${name}(${printValues(instruction.arguments)})`;
      return `${result ? `${result.id} = ` : ""}${call} [${callee.kind}; on a throw ${target(onThrow)}]`;
    }
    case "branch":
      return `if ${printValue(instruction.condition)} then ${target(instruction.whenTrue)} else ${target(instruction.whenFalse)}`;
    case "assign":
      return `${printPlace(instruction.target)} = ${printValue(instruction.value)}`;
    case "create":
      return `create ${instruction.variable.id}`;
    case "escape":
      return `${instruction.surely ? "escape" : "may escape"} ${printValues(instruction.values)}`;
    case "return":
      return instruction.value ? `return ${printValue(instruction.value)}` : "return";
    case "exit":
      return `exit by ${instruction.by}`;
    default:
      return instruction.kind;
  }
}

/** One line for each node, without those that only mark where a statement starts or ends. */
export function printCfg({ nodes }: Cfg): string {
  return nodes
    .filter(({ instruction }) => instruction.kind !== "skip")
    .map((node) => {
      const goesOn = node.next && !["branch", "exit"].includes(node.instruction.kind);
      return `${node.index}: ${printInstruction(node)}${goesOn && node.next ? ` -> ${target(node.next)}` : ""}`;
    })
    .join("\n");
}
