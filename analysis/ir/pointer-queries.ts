/** Finds the tests of what CUDA has said about a pointer. */
import type { Cfg, Node } from "./cfg";
import { apiOf, pathKey, placeIn, valuesIn } from "./search";

const testsByCfg = new WeakMap<Cfg, ReadonlySet<Node>>();

function findTests({ nodes }: Cfg): Set<Node> {
  const answers = new Set<string>();
  const tests = new Set<Node>();
  for (const node of nodes) {
    const { instruction } = node;
    const at = apiOf(node)?.describesPointer;
    if (instruction.kind === "call" && at !== undefined) answers.add(pathKey(placeIn(instruction.arguments[at])));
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
