/** What the calls in a file show of a function. */
import { isHeader } from "../index/files";
import type { Cfg } from "../ir/cfg";
import { apiOf, isCall, pathKey, placeIn, withLambdas, type CallNode } from "../ir/search";
import type { FunctionOutline } from "../syntax/outline-types";
import { perProject } from "./per-project";
import type { Project } from "./project";

/** More functions than this are not read for their calls. */
const MAX_CALLERS = 20;

/** It gives the callee something at that position, and later releases the same. */
function releasesAfterwards({ nodes }: Cfg, name: string, at: number): boolean {
  const calls = nodes.filter(isCall);
  return calls.some(({ instruction, index }) => {
    const given = instruction.name === name ? pathKey(placeIn(instruction.arguments[at])) : "?";
    const releasesIt = (later: CallNode): boolean =>
      later.index > index &&
      apiOf(later)?.releases.some(
        ({ call }) => pathKey(placeIn(later.instruction.arguments[call.argument])) === given,
      ) === true;
    return given !== "?" && calls.some(releasesIt);
  });
}

const byPosition = perProject((project, path: string) =>
  project.dependencies.table((key: string): boolean => {
    const [name = "", position] = key.split(" ");
    const at = Number(position);
    const types = project.symbols.prototypes(name, path).map(({ parameters }) => parameters[at]?.type);
    if (types.length > 0 && types.every((type) => type?.isConst && type.indirections === 1)) return true;
    return project.files
      .functionsMentioning(path, name)
      .slice(0, MAX_CALLERS)
      .some((caller) => {
        const cfg = project.cfg(caller);
        return cfg !== undefined && releasesAfterwards(cfg, name, at);
      });
  }),
);

/** The argument is declared as a pointer to const, or a call in this file is followed by the release of what it gave. */
export function borrowsArgument(project: Project, { instruction, span }: CallNode, at: number): boolean {
  return byPosition(project, span.path).get(`${instruction.name} ${at}`);
}

/** The function's own file has all its callers, and each gives that parameter the address of something. */
export function isAlwaysGivenAddress(project: Project, { outline, role }: Cfg, at: number): boolean {
  if (role !== "function" || !outline.isInternal || isHeader(outline.span.path)) return false;
  const callers = project.files.functionsMentioning(outline.span.path, outline.name);
  const givesAddress = (caller: FunctionOutline): boolean => {
    const cfg = project.cfg(caller);
    const calls = (cfg ? withLambdas(cfg) : []).flatMap(({ nodes }) => nodes.filter(isCall));
    const own = calls.filter(({ instruction }) => instruction.name === outline.name);
    return own.length > 0 && own.every(({ instruction }) => instruction.arguments[at]?.kind === "address");
  };
  return callers.length > 0 && callers.every(givesAddress);
}
