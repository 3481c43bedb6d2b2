/** Who reads the runtime's last error, which alone tells of a launch that failed. */
import type { Cfg } from "../ir/cfg";
import { apiOf, isCall, isDiscarded, type CallNode } from "../ir/search";
import { hasCheckWord, isLastErrorCheckName } from "../models/naming";
import type { FunctionOutline } from "../syntax/outline-types";
import { perProject } from "./per-project";
import type { Project } from "./project";

export function mayReadLastError(project: Project, { mentions }: Pick<FunctionOutline, "mentions">): boolean {
  return project.relevance.mayHave("readsLastError", mentions);
}

const readsInBody = perProject((project, outline: FunctionOutline) => mayReadLastError(project, outline));

/** The calls that may look at it. A bare `cudaGetLastError();` only clears it. */
export function lastErrorChecksIn(project: Project, { nodes }: Cfg): CallNode[] {
  return nodes.filter(isCall).filter((node) => {
    const { name, callee } = node.instruction;
    if (apiOf(node)?.readsLastError === true) return !isDiscarded(node);
    if (callee.kind === "project") return callee.candidates.some((outline) => readsInBody(project, outline));
    return (
      isLastErrorCheckName(name) ||
      (callee.kind === "unknown" && hasCheckWord(name) && node.instruction.arguments.length === 0)
    );
  });
}
