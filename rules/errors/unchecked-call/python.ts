import { perProject, type PythonContext } from "../../../analysis/api/database";
import { apiOf, isCall, isDiscarded, Liveness, withLambdas, type CallNode } from "../../../analysis/api/ir";
import { producesData, type ApiFunction } from "../../../analysis/api/models";
import { argumentsOf, spelling, targetsIn, type Module, type PythonCfg } from "../../../analysis/api/python";
import { ancestorsOf, fieldOf, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";
import { surround } from "../../../fixes/python/source";
import type { Report } from "../../rule";
import { isExempt } from "./exempt";

function ownCalls(cfg: PythonCfg): CallNode[] {
  return cfg.nodes.filter(isCall).filter((node) => apiOf(node)?.library.status && !cfg.notes.inlined.has(node));
}

function droppedIn(cfg: PythonCfg): CallNode[] {
  const liveness = new Liveness(cfg);
  const used = new Set(ownCalls(cfg).flatMap((node) => (liveness.isResultUsed(node) ? (node.syntax ?? []) : [])));
  // A call in a loop's test or in `finally` is in the graph more than once.
  return ownCalls(cfg).filter(({ syntax }) => syntax && !used.has(syntax) && syntax.parent?.type !== "argument_list");
}

/** The calls of a file whose status is looked at. */
const checkedIn = perProject((project, { functions }: Module): CallNode[] =>
  [...functions.values()]
    .filter((definition) => project.python.matters(definition))
    .flatMap((definition) => project.cfg(definition) ?? [])
    .flatMap((whole) => withLambdas(whole) as PythonCfg[])
    .flatMap((cfg) => {
      const dropped = new Set(droppedIn(cfg));
      return ownCalls(cfg).filter((node) => !dropped.has(node));
    }),
);

/** The helper that the file wraps this library's calls in, and that is in scope here. */
function helperFor({ project, cfg }: PythonContext, { library }: ApiFunction): string | undefined {
  const { locals } = cfg.notes.definition;
  for (const node of checkedIn(project, locals.module)) {
    const wrapper = node.syntax?.parent?.parent;
    const callee = fieldOf(wrapper, "function");
    if (!callee || argumentsOf(wrapper).length !== 1 || apiOf(node)?.library !== library) continue;
    const shape = project.python.names.resolve(callee, locals);
    if (shape?.kind === "function" && shape.definition.mentions.has("raise")) return spelling(cfg.syntax, callee);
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
  const { project, cfg } = context;
  const { name, locals } = cfg.notes.definition;
  // Nothing can be done about a failure while tearing down.
  const dropped = /^__(?:del|exit)__$/.test(name) ? [] : droppedIn(cfg).filter(({ syntax }) => !isCleanup(syntax));
  const targetOf = ({ syntax }: CallNode): string | undefined => {
    const [first] = syntax?.parent?.type === "assignment" ? targetsIn(fieldOf(syntax.parent, "left")) : [];
    return first && cfg.syntax.word(first);
  };
  // A call that fails gives `None` for the handle.
  const isHandleTested = (node: CallNode): boolean =>
    cfg.notes.nullTests.some(({ shape, how }) => shape?.kind === "handle" && shape.source === node && how !== "zero");
  const unnoticed = dropped.filter((node) => !isExempt(apiOf(node) as ApiFunction) && !isHandleTested(node));
  // The worst of a function is enough for the Problems panel. `_` drops a status on purpose, as `(void)` does.
  const worst = unnoticed.find(
    (node) => targetOf(node)?.startsWith("_") !== true && (targetOf(node) ?? producesData(apiOf(node) as ApiFunction)),
  );
  return unnoticed.map((node) => {
    const api = apiOf(node) as ApiFunction;
    return {
      span: node.span,
      symbol: node.instruction.name,
      severity: node === worst && checkedIn(project, locals.module).length > 0 ? undefined : "hint",
      message: `The status of ${node.instruction.name} is dropped, so its failure goes unnoticed`,
      trace: [],
      planFixes: () => wrapInCheck(context, node, api),
    };
  });
}
