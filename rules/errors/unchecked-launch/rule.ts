import {
  lastErrorChecksIn,
  mayReadLastError,
  runtimeAt,
  someCaller,
  spellingBeside,
  type CfgContext,
} from "../../../analysis/api/database";
import { isCall, isLaunch, reachable, type CallNode, type Node } from "../../../analysis/api/ir";
import { LAUNCH_TEXT, type Library } from "../../../analysis/api/models";
import { lex, namesIn } from "../../../analysis/api/syntax";
import { layoutOf } from "../../../fixes/cpp/body";
import { checkMacroFor } from "../../../fixes/cpp/checks-in-use";
import { insertion, statementAround, textAt } from "../../../fixes/edit/editing";
import type { Edit, Fix } from "../../../fixes/fix";
import type { Report, Rule, Selector } from "../../rule";

interface Reader {
  readonly library: Library;
  /** Undefined if the file's portability layer lacks it. */
  readonly spelled: string | undefined;
}

/** The call that reads the last error after this launch. */
function readerFor({ project, cfg }: CfgContext, launch: CallNode): Reader {
  const { library, call } = runtimeAt(project, cfg, launch);
  return { library, spelled: spellingBeside(project, cfg, call ?? launch, library.lastError?.get ?? "") };
}

/** The finding stands for all the launches of its function, and so does the fix. `launches` has the last first. */
function addChecks(context: CfgContext, launches: readonly CallNode[], { library, spelled }: Reader): Fix[] {
  const { project, cfg, path, text } = context;
  const layout = layoutOf(project, path);
  const macro = launches[0] && checkMacroFor(context, library, launches[0]);
  const edits: Edit[] = [];
  const checked = new Set<Node>();
  for (const launch of launches) {
    // One check after the last launch serves those before it.
    if ([...reachable(launch)].some((node) => checked.has(node))) continue;
    const around = statementAround(cfg, text, launch);
    const end = around && layout.endOfLineAfter(around.span.end);
    if (!around || end === undefined || macro === undefined || spelled === undefined) return [];
    edits.push(insertion(path, end, `${layout.lineEnd}${layout.indentAt(around.span.start)}${macro}(${spelled}());`));
    checked.add(around.exit);
  }
  // It also reports an earlier error that the program lived with, and a new exit may leak.
  return [{ title: `Check the launch with ${macro}`, safety: "unsafe", edits }];
}

/** The graph shows one definition of a macro, and it may be another that reads the last error. */
function isFollowedByCheckMacro({ project, cfg, path, text }: CfgContext, { span }: CallNode): boolean {
  const macros = lex(text, { start: span.end, end: cfg.outline.body.end }).filter(
    ({ kind, text: name, start }) => kind === "name" && project.macros.choice(path, name, start).candidates.length > 1,
  );
  return mayReadLastError(project, { mentions: namesIn(macros) });
}

function check(context: CfgContext): Report[] {
  const { project, cfg, path } = context;
  const { outline } = cfg;
  const launches = cfg.nodes.filter(isCall).filter(isLaunch);
  const checks = launches.length > 0 ? lastErrorChecksIn(project, cfg) : [];
  const readers = new Set<Node>(checks);
  const unchecked = launches.toReversed().filter((node) => {
    const later = reachable(node, (other) => readers.has(other));
    return !checks.some((reader) => later.has(reader)) && !isFollowedByCheckMacro(context, node);
  });
  const [launch] = unchecked;
  const isCheckedAbove = (caller: typeof outline): boolean =>
    (caller !== outline || cfg.role === "lambda") && mayReadLastError(project, caller);
  if (!launch || someCaller(project, outline, isCheckedAbove) !== false) return [];
  const checksLaunches = project.files.outline
    .get(path)
    .functions.some((other) => LAUNCH_TEXT.test(textAt(context.text, other.body)) && mayReadLastError(project, other));
  const { name } = launch.instruction;
  const reader = readerFor(context, launch);
  return [
    {
      span: launch.span,
      symbol: name,
      severity: checksLaunches ? undefined : "hint",
      message: `Nothing checks the launch of ${name}: only ${reader.spelled ?? reader.library.lastError?.get} tells of a bad configuration`,
      trace: [],
      planFixes: () => addChecks(context, unchecked, reader),
    },
  ];
}

const selects: Selector = ({ text }, { body }) => LAUNCH_TEXT.test(textAt(text, body));

export const uncheckedLaunch: Rule = {
  id: "unchecked-launch",
  severity: "info",
  summary: "Nothing asks whether a kernel launch succeeded.",
  isMildInTests: true,
  check: (code) => code.in("cpp").cfgs(check, selects),
};
