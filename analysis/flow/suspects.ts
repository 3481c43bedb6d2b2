/** Tells by names whether a function can misuse a release, so that the rest need no walk for it. */
import type { Graph, Node, Value } from "./graph";
import { apiOf, isCall, pathKey, placeIn, reachable, valuesIn } from "./search";

export interface ReleaseSite {
  readonly node: Node;
  readonly value: Value | undefined;
}

function keyOf(value: Value | undefined): string {
  return value?.kind === "operation" ? keyOf(value.operands[0]) : pathKey(placeIn(value));
}

/** The access paths that a value is copied to or from. */
function aliasesOf({ nodes }: Graph, value: Value | undefined): Set<string> {
  const copies = nodes.flatMap(({ instruction }) =>
    instruction.kind === "assign" ? [[pathKey(instruction.target), keyOf(instruction.value)]] : [],
  );
  const aliases = new Set([keyOf(value)]);
  for (const alias of aliases) {
    for (const pair of copies) if (alias !== "?" && pair.includes(alias)) for (const key of pair) aliases.add(key);
  }
  aliases.delete("?");
  return aliases;
}

/** Later code names the handle again, or a call that the release does not fit has filled it. */
export function isSuspect(graph: Graph, { node, value }: ReleaseSite): boolean {
  const aliases = aliasesOf(graph, value);
  const names = ({ instruction }: Node): boolean => valuesIn(instruction).some((part) => aliases.has(keyOf(part)));
  const fitting = apiOf(node)?.releases.map(({ kind }) => kind) ?? [];
  const misfills = (other: Node): boolean =>
    isCall(other) &&
    apiOf(other)?.acquires.some(({ kind }) => !fitting.includes(kind)) === true &&
    (names(other) || aliases.has(other.instruction.result?.id ?? ""));
  return graph.nodes.some(misfills) || [...reachable(node.next)].some(names);
}
