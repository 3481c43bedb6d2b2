/** Tells by names whether a function can misuse a release, so that the rest need no execution for it. */
import { flatMap, groupBy } from "../../base/collections";
import { successors, type Cfg, type Node, type Value } from "../../ir/cfg";
import { apiOf, isCall, partsOf, pathKey, placeIn, reachable, valuesIn, type CallNode } from "../../ir/search";

export interface ReleaseSite {
  readonly node: Node;
  readonly value: Value | undefined;
}

function keyOf(value: Value | undefined): string {
  return value?.kind === "operation" ? keyOf(value.operands[0]) : pathKey(placeIn(value));
}

/** What is asked once for each release, which would otherwise cost the square of a function's length. */
interface Names {
  /** By each of the two access paths of an assignment. */
  readonly copies: ReadonlyMap<string, readonly (readonly [string, string])[]>;
  readonly lastMentions: ReadonlyMap<string, number>;
  readonly acquiring: readonly CallNode[];
  /** For each index, the lowest that an edge from it or from a later node leads to. */
  readonly lowestTargets: readonly number[];
}

const namesByCfg = new WeakMap<Cfg, Names>();

function namesIn(cfg: Cfg): Names {
  const known = namesByCfg.get(cfg);
  if (known) return known;
  const { nodes } = cfg;
  const pairs = flatMap(nodes, ({ instruction }): [string, string][] => {
    if (instruction.kind !== "assign") return [];
    const [target, source] = [pathKey(instruction.target), keyOf(instruction.value)];
    return [
      [target, source],
      [source, target],
    ];
  });
  const lastMentions = new Map<string, number>();
  for (const { instruction, index } of nodes)
    for (const part of valuesIn(instruction)) lastMentions.set(keyOf(part), index);
  let lowest = nodes.length;
  const lowestTargets = nodes
    .toReversed()
    .map((node) => (lowest = Math.min(lowest, ...successors(node).map(({ index }) => index))))
    .reverse();
  const acquiring = nodes.filter(isCall).filter((node) => apiOf(node)?.acquires.length);
  const names = { copies: groupBy(pairs, ([key]) => key), lastMentions, acquiring, lowestTargets };
  namesByCfg.set(cfg, names);
  return names;
}

/** The access paths that a value is copied to or from. */
function aliasesOf(cfg: Cfg, value: Value | undefined): Set<string> {
  const { copies } = namesIn(cfg);
  const aliases = new Set([keyOf(value)]);
  for (const alias of aliases) for (const [, other] of (alias !== "?" && copies.get(alias)) || []) aliases.add(other);
  aliases.delete("?");
  return aliases;
}

/** A call that the release does not fit has filled what it releases. */
export function mayBeMismatched(cfg: Cfg, { node, value }: ReleaseSite): boolean {
  const aliases = aliasesOf(cfg, value);
  const fitting = apiOf(node)?.releases.map(({ kind }) => kind);
  return namesIn(cfg).acquiring.some((other) =>
    apiOf(other)?.acquires.some(({ kind, call }) => {
      const { result, arguments: values } = other.instruction;
      const target = call.via === "result" ? result?.id : keyOf(values[call.argument ?? 0]);
      const isFilled = aliases.has(target ?? "") || aliases.has(`${target}*`);
      return isFilled && call.via !== "subject" && fitting?.includes(kind) === false;
    }),
  );
}

/** Code after the release names the handle again. */
export function mayBeUsedLater(cfg: Cfg, { node, value }: ReleaseSite): boolean {
  // The elements of an array are not told apart.
  if (partsOf(value).some((part) => part.kind === "read" && part.place.kind === "pointee" && part.place.indexed))
    return false;
  const aliases = aliasesOf(cfg, value);
  const { lastMentions, lowestTargets } = namesIn(cfg);
  const onlyGoesForward = (lowestTargets[node.index] ?? 0) > node.index;
  if (onlyGoesForward && [...aliases].every((alias) => (lastMentions.get(alias) ?? 0) <= node.index)) return false;
  const names = ({ instruction }: Node): boolean => valuesIn(instruction).some((part) => aliases.has(keyOf(part)));
  const refills = ({ instruction }: Node): boolean =>
    aliases.size === 1 && instruction.kind === "assign" && aliases.has(pathKey(instruction.target));
  return [...reachable(node.next, refills)].some(names);
}
