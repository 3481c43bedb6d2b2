/** Tells by names whether a function can misuse a release, so that the rest need no walk for it. */
import type { Graph, Node, Value } from "./graph";
import { apiOf, isCall, partsOf, pathKey, placeIn, reachable, valuesIn } from "./search";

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

/** A call that the release does not fit has filled what it releases. */
export function mayBeMismatched(graph: Graph, { node, value }: ReleaseSite): boolean {
  const aliases = aliasesOf(graph, value);
  const fitting = apiOf(node)?.releases.map(({ kind }) => kind);
  return graph.nodes.filter(isCall).some((other) =>
    apiOf(other)?.acquires.some(({ kind, call }) => {
      const { result, arguments: values } = other.instruction;
      const target = call.via === "result" ? result?.id : keyOf(values[call.argument ?? 0]);
      const isFilled = aliases.has(target ?? "") || aliases.has(`${target}*`);
      return isFilled && call.via !== "subject" && fitting?.includes(kind) === false;
    }),
  );
}

/** Code after the release names the handle again. */
export function mayBeUsedLater(graph: Graph, { node, value }: ReleaseSite): boolean {
  // The elements of an array are not told apart.
  if (partsOf(value).some((part) => part.kind === "read" && part.place.kind === "pointee" && part.place.indexed))
    return false;
  const aliases = aliasesOf(graph, value);
  const names = ({ instruction }: Node): boolean => valuesIn(instruction).some((part) => aliases.has(keyOf(part)));
  const refills = ({ instruction }: Node): boolean =>
    aliases.size === 1 && instruction.kind === "assign" && aliases.has(pathKey(instruction.target));
  return [...reachable(node.next, refills)].some(names);
}
