/** A function of the project that returns a CUDA status, called as a statement. */
import type { CfgContext, Project } from "../../../analysis/api/database";
import { isCall, type CallNode } from "../../../analysis/api/ir";
import { isCheckName, isReleaseName, isStatusType, LIBRARIES } from "../../../analysis/api/models";
import { baseName, type FunctionOutline } from "../../../analysis/api/syntax";
import type { Report } from "../../rule";

function isOwnStatus({ files }: Project, type: string): boolean {
  const library = LIBRARIES.find(({ status }) => status?.type === type);
  const calls = library?.resources.flatMap(({ release }) => release) ?? [];
  return calls.some(({ name }) => files.index.definers.get(name).function.length > 0);
}

function givesStatus({ project, cfg }: CfgContext, callee: FunctionOutline): boolean {
  const { returnType, parameters, span, scope } = callee;
  const isStatus = (written: FunctionOutline["returnType"]): boolean =>
    written.indirections === 0 &&
    isStatusType(baseName(project.symbols.resolve(written, { path: span.path, scope }).type));
  // One that is given a status checks it, and gives it back for convenience.
  if (callee === cfg.outline || !isStatus(returnType) || parameters.some(({ type }) => isStatus(type))) return false;
  // A library that has its own source here returns that type from everything, most of it nowhere near a GPU.
  if (isOwnStatus(project, baseName(returnType))) return false;
  const outcomes = project.summaryProvider.summary(callee)?.outcomes;
  return !outcomes || outcomes.some(({ exit, result }) => exit !== "throw" && result.key !== "0");
}

function isDropped(context: CfgContext, { instruction: { name, callee }, syntax }: CallNode): boolean {
  if (callee.kind !== "project" || syntax?.parent?.type !== "expression_statement") return false;
  if (!context.cfg.syntax.isWritten(syntax) || isReleaseName(name) || isCheckName(name)) return false;
  return callee.candidates.every((candidate) => givesStatus(context, candidate));
}

/** The first of a function is enough for the Problems panel. */
export function droppedOwnStatuses(context: CfgContext): Report[] {
  const { nodes, role } = context.cfg;
  const dropped = role === "destructor" ? [] : nodes.filter(isCall).filter((node) => isDropped(context, node));
  return dropped.map(({ span, instruction: { name } }, at) => ({
    span,
    symbol: name,
    severity: at === 0 ? undefined : "hint",
    message: `The status of ${name} is dropped, so its failure goes unnoticed`,
    trace: [],
  }));
}
