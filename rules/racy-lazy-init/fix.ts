import type { Graph, Node, Place, Variable } from "../../analysis/flow/graph";
import { pathKey, valuesIn } from "../../analysis/flow/search";
import type { Creation } from "../../analysis/project/creations";
import { isHeader } from "../../analysis/project/files";
import { fieldOf } from "../../analysis/syntax/parser";
import { descendantsOf } from "../../analysis/syntax/tree";
import { insertion, namesFor, statementAround, textAt } from "../editing";
import type { Fix } from "../finding";
import { layoutOf } from "../fixes/body";
import { valuesOf, variablesIn } from "../fixes/debts/places";
import { unlessRefused } from "../fixes/refusal";
import { covers, type Statement } from "../fixes/statements";
import { captureByReference } from "../fixes/text/captures";
import { includeStandard } from "../fixes/text/includes";
import { standardNamespace } from "../fixes/text/standard-names";
import type { GraphContext } from "../rule";

/** These mean something else inside a lambda. */
const BOUND_TO_FUNCTION = /^(?:(?:co_)?return|co_yield|goto|break|continue|labeled|case)_statement$/;

/** Another function, or another statement, may empty or fill it: then once is not enough. */
function isWrittenElsewhere(
  { project, graph, path }: GraphContext,
  place: Place,
  isOwn: (node: Node) => boolean,
): boolean {
  const name = place.kind === "global" ? place.name : "";
  const writes = ({ instruction }: Node): boolean =>
    (instruction.kind === "assign" && pathKey(instruction.target) === pathKey(place)) ||
    valuesIn(instruction).some((value) => value.kind === "address" && pathKey(value.place) === pathKey(place));
  return project.files.outline
    .get(path)
    .functions.filter(({ mentions }) => mentions.has(name))
    .some((outline) => {
      const user = project.graph(outline);
      const nodes = [user, ...(user?.lambdas ?? [])].flatMap((one) => one?.nodes ?? []);
      return !user || nodes.some((node) => writes(node) && !(graph.nodes.includes(node) && isOwn(node)));
    });
}

function outerVariablesIn({ nodes }: Graph, { entry, exit, syntax }: Statement): Variable[] {
  return nodes
    .slice(entry.index, exit.index)
    .flatMap(({ instruction }) => valuesOf(instruction).flatMap(variablesIn))
    .filter(({ declaration }) => declaration !== undefined && declaration.first < syntax.first);
}

export function initializeOnce(context: GraphContext, test: Node, place: Place, creation: Creation): Fix[] {
  const { project, graph, path, text } = context;
  const { syntax } = graph;
  const layout = layoutOf(project, path);
  const statement = statementAround(graph, text, test);
  const [condition, body] = ["condition", "consequence"].map((field) => fieldOf(statement?.syntax, field));
  if (layout.isC || place.kind !== "global" || statement?.form !== "written" || !condition || !body) return [];
  if (statement.syntax.type !== "if_statement" || fieldOf(statement.syntax, "alternative")) return [];
  if (!covers(statement, creation.node) || statement.block.type === "case_statement") return [];
  if (syntax.tokensOf(condition).some((token) => /^(?:&&|\|\||and|or|;)$/.test(token.text))) return [];
  if (descendantsOf(body).some(({ type }) => BOUND_TO_FUNCTION.test(type))) return [];
  if (isWrittenElsewhere(context, place, (node) => covers(statement, node))) return [];
  const { start, end } = statement.span;
  if (statement.start < start) return [];
  const inner = { ...syntax.outerSpan(body), end };
  const includes = unlessRefused(() => includeStandard(project, layout, "mutex", start));
  if (!includes || /^\s*#/m.test(textAt(text, statement.span))) return [];

  const names = namesFor(context);
  const flag = names.take(names.extend(place.name, "once"));
  const isBlock = text.charAt(inner.start) === "{";
  const captures = captureByReference(outerVariablesIn(graph, statement));
  const std = standardNamespace(project, path, graph.outline.scope);
  const head = `static ${std}::once_flag ${flag};${layout.lineEnd}${layout.indentAt(start)}${std}::call_once(${flag}, ${captures} `;
  const edits = [
    ...includes,
    { path, start, end: inner.start, text: isBlock ? head : `${head}{ ` },
    insertion(path, end, isBlock ? ");" : " });"),
  ];
  // A step that fails without throwing used to be tried again. Each copy of a template or header has its own flag.
  const isSingleNew = /^\{?\s*\w+\s*=\s*(?:new\b|std::make_)[^;]*;\s*\}?$/.test(textAt(text, inner));
  const isPrivate = project.symbols.global(place.name, path)?.isStatic === true && !isHeader(path);
  const keepsComments = !/\/[/*]/.test(text.slice(start, inner.start));
  const isSafe = isSingleNew && isPrivate && keepsComments && !graph.outline.specifiers.has("template") && !graph.owner;
  return [{ title: "Create it with std::call_once", safety: isSafe ? "safe" : "unsafe", edits }];
}
