import {
  creationAt,
  mayBeSynchronised,
  runsOnOneThread,
  symbolOf,
  threadEntriesOf,
  type CfgContext,
  type Creation,
} from "../../../analysis/api/database";
import { pathKey, reachable, rootPlace, type Node, type Place, type Value } from "../../../analysis/api/ir";
import { findGlobal, flatMap } from "../../../analysis/api/syntax";
import { lineOf } from "../../common/traces";
import type { Report, Rule } from "../../rule";
import { initializeOnce } from "./fix";

interface NullTest {
  readonly place: Place;
  readonly isTrueWhenSet: boolean;
}

function nullTestIn(condition: Value | undefined): NullTest | undefined {
  if (condition?.kind === "read") return { place: condition.place, isTrueWhenSet: true };
  if (condition?.kind !== "operation" || !/^[=!]=$/.test(condition.operator)) return undefined;
  const [operand, ...others] = condition.operands.filter((value) => value.kind !== "constant" || value.value !== 0);
  const test = others.length === 0 ? nullTestIn(operand) : undefined;
  return test && { ...test, isTrueWhenSet: test.isTrueWhenSet === (condition.operator === "!=") };
}

/** Whether several threads can name the place, unless its declaration says otherwise. */
function mayBeShared({ project, cfg, path }: CfgContext, place: Place): boolean {
  const root = rootPlace(place);
  // Each thread may well have an element of its own.
  if (pathKey(place).includes("*")) return false;
  if (root?.kind === "variable")
    return root !== place && root.variable.role === "parameter" && threadEntriesOf(project, cfg.outline).length > 1;
  if (root?.kind !== "global") return false;
  const isStaticMember = cfg.owner && project.symbols.field(cfg.owner, root.name)?.declared.isStatic;
  return isStaticMember === true || project.symbols.global(root.name, path) !== undefined;
}

function isShared(context: CfgContext, place: Place): boolean {
  const { project, path } = context;
  const root = rootPlace(place);
  if (!mayBeShared(context, place)) return false;
  if (root?.kind !== "global") return true;
  return project.files.textMatches(path, (text) => {
    const words = findGlobal(text, project.files.outline.get(path), root.name)?.tokens ?? [];
    return words.length > 0 && !words.some((word) => /thread_?local|^__thread$|atomic/i.test(word.text));
  });
}

/** What is created only if the test finds the place empty, provided that the place is then filled. */
function guardedCreation(
  context: CfgContext,
  branch: Node,
  place: Place,
  unset: Node,
  set: Node,
): Creation | undefined {
  const isBranch = (node: Node): boolean => node === branch;
  const anyway = reachable(set, isBranch);
  const guarded = [...reachable(unset, isBranch)].filter((node) => !anyway.has(node)).sort((a, b) => a.index - b.index);
  const creations = flatMap(guarded, (node) => creationAt(context.project, context.cfg, node) ?? []);
  const key = pathKey(place);
  const setsFlag = guarded.some(
    ({ instruction }) => instruction.kind === "assign" && pathKey(instruction.target) === key,
  );
  return (
    creations.find((creation) => pathKey(creation.place) === key) ??
    creations.find((creation) => setsFlag && isShared(context, creation.place))
  );
}

function report(context: CfgContext, node: Node): Report[] {
  const { project, cfg, text } = context;
  const { instruction } = node;
  const test = instruction.kind === "branch" ? nullTestIn(instruction.condition) : undefined;
  if (instruction.kind !== "branch" || !test || !mayBeShared(context, test.place)) return [];
  const { whenTrue, whenFalse } = instruction;
  const [set, unset] = test.isTrueWhenSet ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  const creation = guardedCreation(context, node, test.place, unset, set);
  if (!creation || !isShared(context, test.place) || mayBeSynchronised(project, cfg.outline)) return [];
  const isOnThreads = threadEntriesOf(project, cfg.outline).length > 0;
  if (!isOnThreads && runsOnOneThread(project, cfg.outline)) return [];
  const [tested, symbol] = [test.place, creation.place].map((place) => symbolOf({ kind: "read", place })) as [
    string,
    string,
  ];
  return [
    {
      span: creation.node.span,
      symbol,
      impact: "high",
      message: `Two threads can both find \`${tested}\` unset on line ${lineOf(text, node.span)}, and both create the ${creation.noun} in \`${symbol}\``,
      trace: [
        { span: node.span, message: "It is tested with no lock" },
        { span: creation.node.span, message: "The second one overwrites the first" },
      ],
      planFixes: () => initializeOnce(context, node, test.place, creation),
    },
  ];
}

function check(context: CfgContext): Report[] {
  return flatMap(context.cfg.nodes, (node) => report(context, node));
}

export const racyLazyInit: Rule = {
  id: "racy-lazy-init",
  severity: "warning",
  summary: "A shared resource is tested and then created, with no lock.",
  check: (code) => code.in("cpp").cfgs(check),
};
