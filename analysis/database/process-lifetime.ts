/** Code in the file of `main` may lose something only a few times before the process ends, and frees it all. */
import type { Exit } from "../engine/exits";
import type { Cfg, Node } from "../ir/cfg";
import { isMain } from "../ir/main";
import { isCall, withLambdas } from "../ir/search";
import type { FunctionOutline } from "../syntax/outline-types";
import { ancestorsOf } from "../syntax/tree";
import type { Project } from "./project";

/** How many calls may lie between `main` and the function. */
const MAX_DEPTH = 4;

export function definesMain({ files }: Project, path: string): boolean {
  return files.functionsNamed(path, "main").length > 0;
}

export function isInLoop({ syntax }: Cfg, node: Node): boolean {
  return ancestorsOf(node.syntax).some((outer) => /^(?:for|while|do)_/.test(outer.type) && syntax.isWritten(outer));
}

function isCalledOnlyFromMain(project: Project, callee: FunctionOutline, mayLoop: boolean, depth = 0): boolean {
  if (callee.name === "main") return true;
  const callers = project.files.functionsMentioning(callee.span.path, callee.name);
  const callsPlainly = (caller: FunctionOutline): boolean => {
    const cfg = project.cfg(caller);
    const calls = (cfg ? withLambdas(cfg) : []).flatMap((inner) =>
      inner.nodes
        .filter((node) => isCall(node) && node.instruction.name === callee.name)
        .map((node) => mayLoop || (inner === cfg && !isInLoop(inner, node))),
    );
    return calls.length > 0 && calls.every(Boolean) && isCalledOnlyFromMain(project, caller, mayLoop, depth + 1);
  };
  return depth < MAX_DEPTH && callers.length > 0 && callers.every(callsPlainly);
}

/** What `source` starts cannot pile up by way of this exit: the function runs once, or nothing catches its exception. */
export function isBoundedByProcess(project: Project, cfg: Cfg, source: Node, { by }: Exit): boolean {
  const { path } = cfg.outline.span;
  if (isMain(cfg)) return true;
  if (!definesMain(project, path) || cfg.role === "lambda") return false;
  if (by === "throw" && !project.files.spells(path, "catch")) return isCalledOnlyFromMain(project, cfg.outline, true);
  return !isInLoop(cfg, source) && isCalledOnlyFromMain(project, cfg.outline, false);
}
