import type { ApiFunction } from "../../analysis/catalog/lookup";
import { producesData } from "../../analysis/catalog/usage";
import { Liveness } from "../../analysis/flow/liveness";
import { apiOf, isCall, isDiscarded, withLambdas, type CallNode } from "../../analysis/flow/search";
import { perProject } from "../../analysis/project/per-project";
import type { Module } from "../../analysis/python/definitions";
import type { PythonGraph } from "../../analysis/python/notes";
import { argumentsOf, spelling, targetsIn } from "../../analysis/python/tree";
import { fieldOf, type SyntaxNode } from "../../analysis/syntax/parser";
import { ancestorsOf } from "../../analysis/syntax/tree";
import type { Fix } from "../finding";
import { surround } from "../fixes/python/source";
import type { PythonContext, Report } from "../rule";
import { isExempt } from "./exempt";

function ownCalls(graph: PythonGraph): CallNode[] {
  return graph.nodes.filter(isCall).filter((node) => apiOf(node)?.library.status && !graph.notes.inlined.has(node));
}

function droppedIn(graph: PythonGraph): CallNode[] {
  const liveness = new Liveness(graph);
  const used = new Set(ownCalls(graph).flatMap((node) => (liveness.isResultUsed(node) ? (node.syntax ?? []) : [])));
  // A call in a loop's test or in `finally` is in the graph more than once.
  return ownCalls(graph).filter(({ syntax }) => syntax && !used.has(syntax) && syntax.parent?.type !== "argument_list");
}

/** The calls of a file whose status is looked at. */
const checkedIn = perProject((project, { functions }: Module): CallNode[] =>
  [...functions.values()]
    .filter((definition) => project.python.matters(definition))
    .flatMap((definition) => project.graph(definition) ?? [])
    .flatMap((whole) => withLambdas(whole) as PythonGraph[])
    .flatMap((graph) => {
      const dropped = new Set(droppedIn(graph));
      return ownCalls(graph).filter((node) => !dropped.has(node));
    }),
);

/** The helper that the file wraps this library's calls in, and that is in scope here. */
function helperFor({ project, graph }: PythonContext, { library }: ApiFunction): string | undefined {
  const { locals } = graph.notes.definition;
  for (const node of checkedIn(project, locals.module)) {
    const wrapper = node.syntax?.parent?.parent;
    const callee = fieldOf(wrapper, "function");
    if (!callee || argumentsOf(wrapper).length !== 1 || apiOf(node)?.library !== library) continue;
    const shape = project.python.names.resolve(callee, locals);
    if (shape?.kind === "function" && shape.definition.mentions.has("raise")) return spelling(graph.syntax, callee);
  }
  return undefined;
}

function wrapInCheck(context: PythonContext, node: CallNode, api: ApiFunction): Fix[] {
  const helper = isDiscarded(node) ? helperFor(context, api) : undefined;
  // The failure may be one that the program lives with, and a new exit may leak.
  return helper
    ? [{ title: `Check it with ${helper}`, safety: "unsafe", edits: surround(node.span, `${helper}(`, ")") }]
    : [];
}

function isCleanup(call: SyntaxNode | undefined): boolean {
  return ancestorsOf(call).some(({ type }) => type === "finally_clause" || type === "except_clause");
}

export function droppedInPython(context: PythonContext): Report[] {
  const { project, graph } = context;
  const { name, locals } = graph.notes.definition;
  // Nothing can be done about a failure while tearing down.
  const dropped = /^__(?:del|exit)__$/.test(name) ? [] : droppedIn(graph).filter(({ syntax }) => !isCleanup(syntax));
  const targetOf = ({ syntax }: CallNode): string | undefined => {
    const [first] = syntax?.parent?.type === "assignment" ? targetsIn(fieldOf(syntax.parent, "left")) : [];
    return first && graph.syntax.word(first);
  };
  // A call that fails gives `None` for the handle.
  const isHandleTested = (node: CallNode): boolean =>
    graph.notes.nullTests.some(({ shape, how }) => shape?.kind === "handle" && shape.source === node && how !== "zero");
  const unnoticed = dropped.filter((node) => !isExempt(apiOf(node) as ApiFunction) && !isHandleTested(node));
  // The worst of a function is enough for the Problems panel. `_` drops a status on purpose, as `(void)` does.
  const worst = unnoticed.find(
    (node) => targetOf(node)?.startsWith("_") !== true && (targetOf(node) ?? producesData(apiOf(node) as ApiFunction)),
  );
  return unnoticed.map((node) => {
    const api = apiOf(node) as ApiFunction;
    return {
      span: node.span,
      symbol: api.name,
      severity: node === worst && checkedIn(project, locals.module).length > 0 ? undefined : "hint",
      message: `The status of ${api.name} is dropped, so its failure goes unnoticed`,
      trace: [],
      planFixes: () => wrapInCheck(context, node, api),
    };
  });
}
