import {
  afterCall,
  allNodesAfter,
  spellingBeside,
  statusCallOf,
  symbolOf,
  writtenCallee,
  type CfgContext,
} from "../../../analysis/api/database";
import {
  apiOf,
  callBehind,
  cudaApiOf,
  isCall,
  isLaunch,
  reachable,
  valuesGivenTo,
  variableIn,
  type CallNode,
  type Node,
  type Value,
} from "../../../analysis/api/ir";
import { describesStatus, gpuLibraryOf, isHostLibrary, LIBRARIES } from "../../../analysis/api/models";
import { baseName, fieldOf, flatMap } from "../../../analysis/api/syntax";
import { writtenSpan } from "../../../fixes/edit/written";
import type { Fix } from "../../../fixes/fix";
import { lineOf } from "../../common/traces";
import type { Report, Rule } from "../../rule";
import { wrongStatusesInPython } from "./python";

/** How many copies of a status are followed back. */
const MAX_COPIES = 3;

function maySetLastError(node: Node): boolean {
  if (!isCall(node)) return false;
  const api = apiOf(node);
  if (api) return !isHostLibrary(api.library) && !describesStatus(api);
  return node.instruction.callee.kind !== "borrower" || isLaunch(node);
}

function peekInstead({ project, cfg, text }: CfgContext, call: CallNode): Fix[] {
  const name = writtenSpan(cfg.syntax, text, fieldOf(call.syntax, "function"));
  const peek = spellingBeside(project, cfg, call, apiOf(call)?.library.lastError?.peek ?? "");
  if (!name || !peek) return [];
  const edits = [{ ...name, text: peek }];
  // On a path that skips the second call, the error now stays.
  return [{ title: `Test with ${peek}, which keeps the error`, safety: "unsafe", edits }];
}

function readTwice(context: CfgContext, first: CallNode): Report[] {
  const { project, cfg, text } = context;
  const isDescribed = (node: Node): boolean =>
    cfg.nodes.some(
      (user) => isCall(user) && user.instruction.arguments.some((value) => callBehind(cfg, value) === node),
    );
  const seconds = [...reachable(first.next, maySetLastError)].filter(
    (node) => apiOf(node)?.readsLastError === true && node.span.start !== first.span.start,
  );
  if (seconds.length === 0) return [];
  const onSuccess = allNodesAfter(cfg, project.summaryProvider, afterCall(first, "success"));
  const isReturned = ({ next }: Node): boolean => next?.instruction.kind === "return";
  const reader = writtenCallee(project, cfg, first);
  // Two checks in a row are merely idle. A second read that only a failure leads to is meant to tell of that failure.
  return seconds
    .filter((node) => !onSuccess.has(node) && (isDescribed(node) || isReturned(node)))
    .map(({ span }) => ({
      span,
      symbol: first.instruction.name,
      message: `This reads "no error": the ${reader} on line ${lineOf(text, first.span)} has cleared the status`,
      trace: [{ span: first.span, message: `${reader} returns the error, and clears it` }],
      planFixes: () => peekInstead(context, first),
    }));
}

/** The status type of the library that the value surely comes from. */
function statusTypeOf(context: CfgContext, value: Value, copies = 0): string | undefined {
  const { project, cfg } = context;
  const call = callBehind(cfg, value);
  if (call) return statusCallOf(project, call)?.library.status?.type;
  const variable = variableIn(value);
  if (!variable || copies > MAX_COPIES) return undefined;
  const given = variable.role === "local" ? valuesGivenTo(cfg, variable).filter(({ kind }) => kind !== "constant") : [];
  const types = new Set(given.map((source) => statusTypeOf(context, source, copies + 1)));
  if (types.size > 0) return types.size === 1 ? [...types][0] : undefined;
  const declared = baseName(variable.type);
  return LIBRARIES.some((library) => !isHostLibrary(library) && library.status?.type === declared)
    ? declared
    : undefined;
}

function foreignStatus(context: CfgContext, node: CallNode): Report[] {
  const [api, [status]] = [statusCallOf(context.project, node), node.instruction.arguments];
  const [wanted, given] = [api?.library.status?.type, status && statusTypeOf(context, status)];
  if (!api || !given || given === wanted) return [];
  // A build may convert one vendor's names to the other's.
  if (gpuLibraryOf(given)?.isRocm !== api.library.isRocm) return [];
  const message = `${writtenCallee(context.project, context.cfg, node)} is given a ${given}, but it describes a ${wanted}, whose codes differ`;
  return [{ span: node.span, symbol: symbolOf(status) || api.name, message, trace: [] }];
}

function check(context: CfgContext): Report[] {
  return flatMap(context.cfg.nodes.filter(isCall), (node) => {
    const api = cudaApiOf(node);
    if (api && api.name === api.library.lastError?.get) return readTwice(context, node);
    return api && describesStatus(api) ? foreignStatus(context, node) : [];
  });
}

export const wrongStatus: Rule = {
  id: "wrong-status",
  severity: "error",
  summary: "A status is read twice, or given to another API's function.",
  check: (code) => {
    code.in("cpp").cfgs(check);
    code.in("python").functions(wrongStatusesInPython);
  },
};
