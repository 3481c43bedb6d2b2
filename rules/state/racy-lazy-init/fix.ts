import { isHeader, type CfgContext, type Creation } from "../../../analysis/api/database";
import { pathKey, valuesIn, type Cfg, type Node, type Place, type Variable } from "../../../analysis/api/ir";
import { descendantsOf, fieldOf } from "../../../analysis/api/syntax";
import { layoutOf } from "../../../fixes/cpp/body";
import { valuesOf, variablesIn } from "../../../fixes/cpp/obligations/places";
import { captureByReference } from "../../../fixes/edit/captures";
import { insertion, namesFor, statementAround, textAt } from "../../../fixes/edit/editing";
import { includeStandard } from "../../../fixes/edit/includes";
import { standardNamespace } from "../../../fixes/edit/standard-names";
import { covers, type Statement } from "../../../fixes/edit/statements";
import type { Fix } from "../../../fixes/fix";
import { unlessRefused } from "../../../fixes/refusal";

/** These mean something else inside a lambda. */
const BOUND_TO_FUNCTION = /^(?:(?:co_)?return|co_yield|goto|break|continue|labeled|case)_statement$/;

/** Another function, or another statement, may empty or fill it: then once is not enough. */
function isWrittenElsewhere({ project, cfg, path }: CfgContext, place: Place, isOwn: (node: Node) => boolean): boolean {
  const name = place.kind === "global" ? place.name : "";
  const writes = ({ instruction }: Node): boolean =>
    (instruction.kind === "assign" && pathKey(instruction.target) === pathKey(place)) ||
    valuesIn(instruction).some((value) => value.kind === "address" && pathKey(value.place) === pathKey(place));
  return project.files.outline
    .get(path)
    .functions.filter(({ mentions }) => mentions.has(name))
    .some((outline) => {
      const user = project.cfg(outline);
      const nodes = [user, ...(user?.lambdas ?? [])].flatMap((one) => one?.nodes ?? []);
      return !user || nodes.some((node) => writes(node) && !(cfg.nodes.includes(node) && isOwn(node)));
    });
}

function outerVariablesIn({ nodes }: Cfg, { entry, exit, syntax }: Statement): Variable[] {
  return nodes
    .slice(entry.index, exit.index)
    .flatMap(({ instruction }) => valuesOf(instruction).flatMap(variablesIn))
    .filter(({ declaration }) => declaration !== undefined && declaration.first < syntax.first);
}

export function initializeOnce(context: CfgContext, test: Node, place: Place, creation: Creation): Fix[] {
  const { project, cfg, path, text } = context;
  const { syntax } = cfg;
  const layout = layoutOf(project, path);
  const statement = statementAround(cfg, text, test);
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
  const captures = captureByReference(outerVariablesIn(cfg, statement));
  const std = standardNamespace(project, path, cfg.outline.scope);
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
  const isSafe = isSingleNew && isPrivate && keepsComments && !cfg.outline.specifiers.has("template") && !cfg.owner;
  return [{ title: "Create it with std::call_once", safety: isSafe ? "safe" : "unsafe", edits }];
}
