import {
  lastErrorChecksIn,
  perProject,
  statusCallOf,
  wrappedCallsIn,
  writtenCallee,
  type CfgContext,
} from "../../../analysis/api/database";
import {
  apiOf,
  cudaApiOf,
  isCall,
  pathKey,
  reachable,
  valuesIn,
  variableIn,
  type CallNode,
} from "../../../analysis/api/ir";
import { isSuccessName, producesData, type ApiFunction } from "../../../analysis/api/models";
import { lex } from "../../../analysis/api/syntax";
import { checkMacroFor } from "../../../fixes/cpp/checks-in-use";
import { insertion, statementAround } from "../../../fixes/edit/editing";
import type { Fix } from "../../../fixes/fix";
import type { Report, Rule } from "../../rule";
import { isExempt } from "./exempt";
import { droppedOwnStatuses } from "./own-status";
import { droppedInPython } from "./python";

/** A file must check this many calls for each that it drops, before a dropped one looks like an oversight. */
const CHECKED_PER_DROPPED = 4;

/** Whether checking is the file's habit. */
const checksAsARule = perProject((project, path: string): boolean => {
  const text = project.files.text.get(path) ?? "";
  const tokens = lex(text);
  const dropped = tokens.filter(
    ({ text: name }, at) =>
      /^(?:cu|cuda|hip)[A-Z](?!.*(?:Free|Destroy|Check|Error))/.test(name) &&
      tokens[at + 1]?.text === "(" &&
      /^[;{})]$/.test(tokens[at - 1]?.text ?? ""),
  );
  const checked = wrappedCallsIn(project, path).length + tokens.filter((token) => isSuccessName(token.text)).length;
  return checked > 0 && checked >= (dropped.length - 1) * CHECKED_PER_DROPPED;
});

/** The status goes into a local that is overwritten, or forgotten, before anything names it. */
function isStoredInVain({ cfg, text }: CfgContext, { next, instruction, span }: CallNode): boolean {
  const store = next?.instruction;
  if (store?.kind !== "assign" || variableIn(store.value) !== instruction.result || store.target.kind !== "variable")
    return false;
  const { variable } = store.target;
  if (variable.role !== "local" || variable.cfg !== cfg || cfg.lambdas.length > 0) return false;
  const later = reachable(
    next?.next,
    (node) => node.instruction.kind === "assign" && pathKey(node.instruction.target) === variable.id,
  );
  if (
    [...later].some((node) =>
      valuesIn(node.instruction).some((value) => "place" in value && pathKey(value.place) === variable.id),
    )
  )
    return false;
  // A cast to void, or code for another build, shows in the text alone.
  const tokens = lex(text, { start: span.end, end: cfg.outline.body.end });
  const mention = tokens.findIndex((token) => token.text === variable.name);
  const line = text.slice(text.lastIndexOf("\n", span.start) + 1, span.start);
  const isOneBuild = !tokens.slice(0, Math.max(mention, 0)).some(({ kind }) => kind === "directive");
  return (mention < 0 || tokens[mention + 1]?.text === "=") && isOneBuild && !/unused/i.test(line);
}

function isDropped(context: CfgContext, node: CallNode): boolean {
  const { syntax } = context.cfg;
  const api = cudaApiOf(node);
  // A macro that drops a status does so on purpose, or only in some builds.
  if (!api || isExempt(api) || !node.syntax || syntax.token(node.syntax.first).outer.end > node.span.end) return false;
  if (!syntax.isWritten(node.syntax)) return false;
  const isBare = node.syntax.parent?.type === "expression_statement";
  return (isBare || isStoredInVain(context, node)) && statusCallOf(context.project, node) !== undefined;
}

function wrapInCheck(context: CfgContext, node: CallNode, { library }: ApiFunction): Fix[] {
  const { path, text, cfg } = context;
  const { start, end } = node.span;
  const isAlone = node.syntax?.parent === statementAround(cfg, text, node)?.syntax;
  const macro = isAlone ? checkMacroFor(context, library, node) : undefined;
  const edits = [insertion(path, start, `${macro}(`), insertion(path, end, ")")];
  // The failure may be one that the program lives with, and a new exit may leak.
  return macro === undefined ? [] : [{ title: `Check it with ${macro}`, safety: "unsafe", edits }];
}

function check(context: CfgContext): Report[] {
  const { project, cfg, path } = context;
  // Nothing can be done about a failure while tearing down.
  const dropped = cfg.role === "destructor" ? [] : cfg.nodes.filter(isCall).filter((node) => isDropped(context, node));
  const checks = dropped.length > 0 ? lastErrorChecksIn(project, cfg) : [];
  const isReadLater = (node: CallNode): boolean => {
    const later = apiOf(node)?.library.lastError && checks.length > 0 ? reachable(node) : undefined;
    return checks.some((reader) => later?.has(reader));
  };
  const unnoticed = dropped.filter((node) => !isReadLater(node));
  // The worst of a function is enough for the Problems panel: one that loses data, or a status that was meant to be read.
  const worst = unnoticed.find((node) => producesData(apiOf(node) as ApiFunction) || isStoredInVain(context, node));
  return unnoticed.map((node): Report => {
    const api = apiOf(node) as ApiFunction;
    return {
      span: node.span,
      symbol: api.name,
      severity: node === worst && checksAsARule(project, path) ? undefined : "hint",
      message: `The status of ${writtenCallee(project, cfg, node)} is dropped, so its failure goes unnoticed`,
      trace: [],
      planFixes: () => wrapInCheck(context, node, api),
    };
  });
}

export const uncheckedCall: Rule = {
  id: "unchecked-call",
  severity: "info",
  summary: "The status of a CUDA call is dropped.",
  isMildInTests: true,
  check: (code) => {
    code.in("cpp").cfgs(check);
    code
      .in("cpp")
      .cfgs(droppedOwnStatuses, ({ project }, { mentions }) => project.relevance.mayHave("calls", mentions));
    code.in("python").functions(droppedInPython);
  },
};
