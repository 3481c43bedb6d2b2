/** How a fix drops the result of a call, so that no build warns of it. Each function gives what goes before the call. */
import { calleeToken, type Project } from "../../../analysis/api/database";
import type { Cfg, Node } from "../../../analysis/api/ir";
import { gpuLibraryOf, isCudaName, isStatusType, libraryFunction } from "../../../analysis/api/models";
import { baseName, PRIMITIVES, type FunctionOutline, type PlacedToken } from "../../../analysis/api/syntax";
import { refuse } from "../../refusal";
import { specifiersOf } from "../specifiers";

export const CAST_TO_VOID = "(void)";

export function discardOf(project: Project, candidates: readonly FunctionOutline[]): string {
  const valued = candidates.filter(({ returnType }) => baseName(returnType) !== "void" || returnType.indirections > 0);
  const specifiers = valued.map((outline) => specifiersOf(project, outline));
  // A class or an enumeration of the project's may itself be `[[nodiscard]]`.
  const isScalar = valued
    .map(({ returnType }) => baseName(returnType))
    .every(
      (name) =>
        (PRIMITIVES.has(name) && name !== "auto") || (isStatusType(name) && !gpuLibraryOf(name)?.status?.isNodiscard),
    );
  // GCC warns of these even under a cast to void.
  if (specifiers.some(({ words }) => words.has("warn_unused_result") || words.has("__warn_unused_result__")))
    return isScalar ? `${CAST_TO_VOID}!` : refuse("the result of the call must be used");
  const isMarked = specifiers.some(({ words, hasUnresolved }) => words.has("nodiscard") || hasUnresolved);
  return isMarked || !isScalar ? CAST_TO_VOID : "";
}

/** HIP's status is `[[nodiscard]]`, and so is that of any call that the project may rename to one of HIP's. */
export function discardOfApi({ files }: Project, name: string, like: PlacedToken | undefined): string {
  const isRenamed = like?.isRenamed === true || (files.index.definers.get(name).macro.length > 0 && isCudaName(name));
  return isRenamed || libraryFunction(name)?.library.status?.isNodiscard ? CAST_TO_VOID : "";
}

/** For a copy of a call. An unresolved one whose result the code leaves unused may be a macro, which takes no cast. */
export function discardLike(project: Project, cfg: Cfg, call: Node): string {
  const { instruction, syntax } = call;
  if (instruction.kind !== "call") return "";
  const { callee, name } = instruction;
  if (callee.kind === "api") return discardOfApi(project, name, calleeToken(cfg, call));
  const isBare = syntax?.parent?.type === "expression_statement";
  return callee.kind === "project" ? discardOf(project, callee.candidates) : isBare ? "" : CAST_TO_VOID;
}
