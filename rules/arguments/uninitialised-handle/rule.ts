import { reachedBefore } from "../../../analysis/api/database";
import { cudaApiOf, isCall, valuesIn, variableIn, type Node, type Variable } from "../../../analysis/api/ir";
import { isHostLibrary, LIBRARIES } from "../../../analysis/api/models";
import { ancestorsOf, baseName } from "../../../analysis/api/syntax";
import { reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";

const HANDLE_TYPES = new Set(
  LIBRARIES.flatMap((library) => (isHostLibrary(library) ? [] : library.resources))
    .flatMap((kind) => kind.acquire.map(({ handle }) => handle ?? kind))
    .filter(({ representation }) => representation === "opaque")
    .map(({ type }) => type),
);

/** What is not a library's call may take it by reference. */
function maySet(node: Node, variable: Variable): boolean {
  const { instruction } = node;
  if (
    instruction.kind === "assign" &&
    instruction.target.kind === "variable" &&
    instruction.target.variable === variable
  )
    return true;
  return valuesIn(instruction).some((value) =>
    value.kind === "address"
      ? value.place.kind === "variable" && value.place.variable === variable
      : variableIn(value) === variable && instruction.kind !== "branch" && !cudaApiOf(node),
  );
}

function report(source: Source, declaration: Node): Report[] {
  const variable = declaration.instruction.kind === "create" ? declaration.instruction.variable : undefined;
  if (variable?.role !== "local" || variable.type?.indirections !== 0 || !HANDLE_TYPES.has(baseName(variable.type)))
    return [];
  const { nodes, lambdas } = source.cfg;
  if (lambdas.some(({ captures }) => captures.has(variable))) return [];
  const isUse = (node: Node): boolean =>
    isCall(node) &&
    cudaApiOf(node) !== undefined &&
    node.instruction.arguments.some((value) => variableIn(value) === variable);
  const [use] = reachedBefore(source, declaration, (node) => maySet(node, variable), isUse).filter(isCall);
  if (!use) return [];
  // Whether a loop comes to the round that creates it is more than the executor can tell.
  const isSetInLoop = (node: Node): boolean =>
    maySet(node, variable) &&
    ancestorsOf(node.syntax).some((loop) => /^(?:for|while)_/.test(loop.type) && loop.last < (use.syntax?.first ?? 0));
  if (nodes.some(isSetInLoop)) return [];
  const isEverSet = nodes.some((node) => maySet(node, variable));
  return [
    {
      span: use.span,
      symbol: variable.name,
      message: `${use.instruction.name} is given \`${variable.name}\`, which ${isEverSet ? "one path to here has not" : "nothing has"} created`,
      trace: [{ span: declaration.span, message: "It is declared with no value" }],
    },
  ];
}

export const uninitialisedHandle: Rule = {
  id: "uninitialised-handle",
  severity: "error",
  summary: "A handle is used on a path that never created it.",
  check: (code) => code.in("cpp").cfgs(reading((source) => source.cfg.nodes.flatMap((node) => report(source, node)))),
};
