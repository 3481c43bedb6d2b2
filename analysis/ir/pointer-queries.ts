/** Finds the tests of what CUDA has said about a pointer. */
import { POINTER_QUERIES } from "../models/usage";
import type { Cfg, Node } from "./cfg";
import { apiOf, pathKey, placeIn, valuesIn } from "./search";

const testsByCfg = new WeakMap<Cfg, ReadonlySet<Node>>();

function findTests({ nodes }: Cfg): Set<Node> {
  const answers = new Set<string>();
  const tests = new Set<Node>();
  for (const node of nodes) {
    const { instruction } = node;
    if (instruction.kind === "call" && POINTER_QUERIES.has(apiOf(node)?.name ?? ""))
      answers.add(pathKey(placeIn(instruction.arguments[0])));
    if (answers.size === 0) continue;
    if (!valuesIn(instruction).some((value) => value.kind === "read" && answers.has(pathKey(value.place)))) continue;
    if (instruction.kind === "assign") answers.add(pathKey(instruction.target));
    if (instruction.kind === "branch") tests.add(node);
  }
  return tests;
}

export function testsOfKindOfMemory(cfg: Cfg): ReadonlySet<Node> {
  let tests = testsByCfg.get(cfg);
  if (!tests) testsByCfg.set(cfg, (tests = findTests(cfg)));
  return tests;
}
