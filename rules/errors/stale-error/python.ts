import { afterCall, allNodesAfter, type PythonContext } from "../../../analysis/api/database";
import { apiOf, isCall, isDiscarded, reachable, type CallNode, type Node } from "../../../analysis/api/ir";
import { describesStatus, isQuery } from "../../../analysis/api/models";
import { encloses, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";
import { spellFunction } from "../../../fixes/python/release-call";
import { Source } from "../../../fixes/python/source";
import { unlessRefused } from "../../../fixes/refusal";
import type { Report } from "../../rule";
import { staleErrorAt } from "./report";

function readsLastError(node: Node): boolean {
  return apiOf(node)?.readsLastError === true;
}

function launches(node: Node): boolean {
  const action = apiOf(node)?.action;
  return action === "launch" || action === "launchGraph";
}

function clearError(context: PythonContext, call: CallNode, handler: SyntaxNode): Fix[] {
  const { nodes, notes } = context.cfg;
  // The handler may itself want the error.
  if (nodes.some((node) => readsLastError(node) && encloses(handler.parent ?? handler, node.syntax))) return [];
  const fix = unlessRefused((): Fix => {
    const source = new Source(context);
    const { text, edits } = spellFunction(
      context,
      apiOf(call)?.library.lastError?.get ?? "",
      notes.definition.locals,
      call,
    );
    const start = source.startOf(handler);
    const lines = [{ text: `${source.indentOf(handler)}${text}()` }, { text: "" }];
    return { title: "Clear the error", safety: "safe", edits: [...edits, source.replace(start, start, lines)] };
  });
  return fix ? [fix] : [];
}

function report(context: PythonContext, node: CallNode): Report[] {
  const { project, cfg, text } = context;
  const { api, module } = cfg.notes.bound.get(node) ?? {};
  // CuPy clears the error before it raises.
  if (!api?.library.lastError || module?.convention === "raises") return [];
  if (isQuery(api) || describesStatus(api) || readsLastError(node)) return [];
  const onFailure = allNodesAfter(cfg, project.summaryProvider, afterCall(node, "failure"));
  const onSuccess = allNodesAfter(cfg, project.summaryProvider, afterCall(node, "success"));
  // An `except` clause may be reached after a success too, when a later call raises.
  const [handler, recovery] =
    [...cfg.statements]
      .filter(([{ parent }, { entry }]) => {
        const tried = parent?.parent?.type === "except_clause" ? parent.parent.parent?.children[0] : undefined;
        return (
          onFailure.has(entry) &&
          (!onSuccess.has(entry) || (tried?.children.length === 1 && encloses(tried, node.syntax)))
        );
      })
      .sort(([one], [other]) => one.first - other.first)[0] ?? [];
  const mayClear = ({ instruction }: Node): boolean =>
    instruction.kind === "call" && instruction.callee.kind === "project";
  const stops = (other: Node): boolean =>
    other === node || !onFailure.has(other) || readsLastError(other) || mayClear(other);
  // With no launch in between, the reader is there to fetch this very error.
  const reader = [...reachable(recovery?.entry, stops)]
    .filter((other) => launches(other) && onFailure.has(other))
    .flatMap((launch) => [...reachable(launch, stops)])
    .find((other) => isCall(other) && onFailure.has(other) && readsLastError(other) && !isDiscarded(other));
  if (!reader || !handler) return [];
  return [
    { ...staleErrorAt(text, node, node.instruction.name, reader), planFixes: () => clearError(context, node, handler) },
  ];
}

export function staleErrorsInPython(context: PythonContext): Report[] {
  const { nodes } = context.cfg;
  return nodes.some(readsLastError) && nodes.some(launches)
    ? nodes.filter(isCall).flatMap((node) => report(context, node))
    : [];
}
