import { RUNTIME } from "../../analysis/catalog/libraries/cuda";
import { GET_LAST_ERROR } from "../../analysis/catalog/usage";
import type { Node } from "../../analysis/flow/graph";
import { isCall, isLaunch, reachable, type CallNode } from "../../analysis/flow/search";
import { someCaller } from "../../analysis/project/callers";
import { lastErrorChecksIn, mayReadLastError } from "../../analysis/project/last-error";
import { lex } from "../../analysis/syntax/lexer";
import { namesIn } from "../../analysis/syntax/outline-types";
import { checkMacroFor } from "../checks-in-use";
import { insertion, statementAround, textAt } from "../editing";
import type { Edit, Fix } from "../finding";
import { layoutOf } from "../fixes/body";
import type { GraphContext, Report, Rule } from "../rule";

/** The finding stands for all the launches of its function, and so does the fix. `launches` has the last first. */
function addChecks(context: GraphContext, launches: readonly CallNode[]): Fix[] {
  const { project, graph, path, text } = context;
  const layout = layoutOf(project, path);
  const macro = launches[0] && checkMacroFor(context, RUNTIME, launches[0]);
  const edits: Edit[] = [];
  const checked = new Set<Node>();
  for (const launch of launches) {
    // One check after the last launch serves those before it.
    if ([...reachable(launch)].some((node) => checked.has(node))) continue;
    const around = statementAround(graph, text, launch);
    const end = around && layout.endOfLineAfter(around.span.end);
    if (!around || end === undefined || macro === undefined) return [];
    edits.push(
      insertion(path, end, `${layout.lineEnd}${layout.indentAt(around.span.start)}${macro}(${GET_LAST_ERROR}());`),
    );
    checked.add(around.exit);
  }
  // It also reports an earlier error that the program lived with, and a new exit may leak.
  return [{ title: `Check the launch with ${macro}`, safety: "unsafe", edits }];
}

/** The graph shows one definition of a macro, and it may be another that reads the last error. */
function isFollowedByCheckMacro({ project, graph, path, text }: GraphContext, { span }: CallNode): boolean {
  const macros = lex(text, { start: span.end, end: graph.outline.body.end }).filter(
    ({ kind, text: name, start }) => kind === "name" && project.macros.choice(path, name, start).candidates.length > 1,
  );
  return mayReadLastError(project, { mentions: namesIn(macros) });
}

function check(context: GraphContext): Report[] {
  const { project, graph, path } = context;
  const { outline } = graph;
  const launches = graph.nodes.filter(isCall).filter(isLaunch);
  const checks = launches.length > 0 ? lastErrorChecksIn(project, graph) : [];
  const readers = new Set<Node>(checks);
  const unchecked = launches.toReversed().filter((node) => {
    const later = reachable(node, (other) => readers.has(other));
    return !checks.some((reader) => later.has(reader)) && !isFollowedByCheckMacro(context, node);
  });
  const [launch] = unchecked;
  const isCheckedAbove = (caller: typeof outline): boolean =>
    (caller !== outline || graph.role === "lambda") && mayReadLastError(project, caller);
  if (!launch || someCaller(project, outline, isCheckedAbove) !== false) return [];
  const checksLaunches = project.files.outline
    .get(path)
    .functions.some((other) => textAt(context.text, other.body).includes("<<<") && mayReadLastError(project, other));
  const { name } = launch.instruction;
  return [
    {
      span: launch.span,
      symbol: name,
      severity: checksLaunches ? undefined : "hint",
      message: `Nothing checks the launch of ${name}: only ${GET_LAST_ERROR} tells of a bad configuration`,
      trace: [],
      planFixes: () => addChecks(context, unchecked),
    },
  ];
}

export const uncheckedLaunch: Rule = {
  id: "unchecked-launch",
  severity: "info",
  summary: "Nothing asks whether a kernel launch succeeded.",
  isMildInTests: true,
  selects: ({ text }, { body }) => textAt(text, body).includes("<<<"),
  checkGraph: check,
};
