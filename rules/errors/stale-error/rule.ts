import {
  afterCall,
  allNodesAfter,
  mayReadLastError,
  spellingBeside,
  writtenCallee,
  type CfgContext,
} from "../../../analysis/api/database";
import {
  apiOf,
  isCall,
  isDiscarded,
  isLaunch,
  reachable,
  successors,
  type CallNode,
  type Node,
} from "../../../analysis/api/ir";
import { describesStatus, isLastErrorReader, isQuery } from "../../../analysis/api/models";
import { fieldOf } from "../../../analysis/api/syntax";
import { layoutOf } from "../../../fixes/cpp/body";
import { insertion, statementAround } from "../../../fixes/edit/editing";
import type { Fix } from "../../../fixes/fix";
import type { Report, Rule } from "../../rule";
import { staleErrorsInPython } from "./python";
import { staleErrorAt } from "./report";
import { toleratedErrors } from "./tolerated";

/** How far after a call, in nodes, the test of its status is looked for. */
const MAX_DISTANCE_TO_TEST = 8;

function readsLastError(node: Node): boolean {
  return apiOf(node)?.readsLastError === true;
}

/** The `if` that the function itself spells just after the call. A check macro that logs and goes on is no recovery. */
function testAfter({ cfg }: CfgContext, call: CallNode): Node | undefined {
  let node = call.next;
  for (let distance = 0; node && !isCall(node) && distance < MAX_DISTANCE_TO_TEST; distance++, node = node.next) {
    if (node.instruction.kind === "branch") return node.syntax && cfg.syntax.isWritten(node.syntax) ? node : undefined;
  }
  return undefined;
}

function clearError(
  { project, cfg, path, text }: CfgContext,
  call: CallNode,
  test: Node,
  onFailure: ReadonlySet<Node>,
  onSuccess: ReadonlySet<Node>,
): Fix[] {
  const layout = layoutOf(project, path);
  const statement = statementAround(cfg, text, test);
  const sides = [fieldOf(statement?.syntax, "consequence"), fieldOf(statement?.syntax, "alternative")?.children[0]];
  const handler = sides.find((side) => {
    const entry = side?.type === "compound_statement" ? cfg.statements.get(side)?.entry : undefined;
    return entry && onFailure.has(entry) && !onSuccess.has(entry);
  });
  const first = handler?.children[0];
  // The handler may itself want the error.
  const reader = spellingBeside(project, cfg, call, apiOf(call)?.library.lastError?.get ?? "");
  if (!first || !reader || cfg.syntax.tokensOf(handler).some((token) => isLastErrorReader(token.text))) return [];
  const { start } = cfg.syntax.outerSpan(first);
  const gap = layout.startsLine(start) ? layout.lineEnd + layout.indentAt(start) : " ";
  return [{ title: "Clear the error", safety: "safe", edits: [insertion(path, start, `(void)${reader}();${gap}`)] }];
}

function report(context: CfgContext, node: CallNode): Report[] {
  const { project, cfg, text } = context;
  const api = apiOf(node);
  if (!api?.library.lastError || isQuery(api) || describesStatus(api) || readsLastError(node)) return [];
  const test = testAfter(context, node);
  if (!test) return [];
  const onFailure = allNodesAfter(cfg, project.summaryProvider, afterCall(node, "failure"));
  const onSuccess = allNodesAfter(cfg, project.summaryProvider, afterCall(node, "success"));
  const [recovery] = successors(test).filter((side) => onFailure.has(side));
  const isOfStatus = successors(test).some((side) => !onSuccess.has(side));
  const mayClear = ({ instruction }: Node): boolean =>
    instruction.kind === "call" &&
    instruction.callee.kind === "project" &&
    instruction.callee.candidates.some((outline) => mayReadLastError(project, outline));
  const stops = (other: Node): boolean =>
    other === node || !onFailure.has(other) || readsLastError(other) || mayClear(other);
  const isBlamed = (other: Node): boolean =>
    isCall(other) && onFailure.has(other) && readsLastError(other) && !isDiscarded(other);
  // With no launch in between, the reader is there to fetch this very error.
  const launches = [...reachable(recovery, stops)].filter((other) => isLaunch(other) && onFailure.has(other));
  const reader = launches.flatMap((launch) => [...reachable(launch, stops)]).find(isBlamed);
  if (!reader || !isOfStatus) return [];
  const name = writtenCallee(project, cfg, node);
  return [
    {
      ...staleErrorAt(text, node, name, reader),
      symbol: api.name,
      planFixes: () => clearError(context, node, test, onFailure, onSuccess),
    },
  ];
}

function check(context: CfgContext): Report[] {
  const { nodes } = context.cfg;
  return nodes.some(readsLastError) && nodes.some(isLaunch)
    ? nodes.filter(isCall).flatMap((node) => report(context, node))
    : [];
}

export const staleError: Rule = {
  id: "stale-error",
  severity: "info",
  summary: "A failure that was handled stays in the last-error slot, where a later check finds it.",
  check(code) {
    code.in("cpp").cfgs(check);
    code.in("cpp").cfgs(toleratedErrors);
    code.in("python").functions(staleErrorsInPython);
  },
};
