/** What a call surely releases, and what it needs alive. */
import type { Node } from "../../ir/cfg";
import { apiOf, isCall, isLaunch, type CallNode } from "../../ir/search";
import { isHostLibrary, type ApiFunction } from "../../models/lookup";
import type { FunctionOutline } from "../../syntax/outline-types";

/** A release that a call makes whenever it succeeds. */
export interface SureRelease {
  readonly argument: number;
  readonly api: ApiFunction;
}

/** What callees do with their arguments. */
export interface Callees {
  releases(outline: FunctionOutline): readonly SureRelease[];
  uses(outline: FunctionOutline, argument: number): boolean;
}

export function sureReleases(node: Node, callees: Callees): readonly SureRelease[] {
  const api = apiOf(node);
  const first = api?.releases[0];
  if (api && first) {
    const endsSubject = first.kind.acquire.every(({ via }) => via === "subject");
    return endsSubject || first.call.byAddress ? [] : [{ argument: first.call.argument, api }];
  }
  const callee = isCall(node) ? node.instruction.callee : undefined;
  const [only, ...others] = callee?.kind === "project" ? callee.candidates : [];
  return only && others.length === 0 ? callees.releases(only) : [];
}

/** Whether the call needs that argument to be alive. */
export function needsAlive(node: CallNode, argument: number, callees: Callees): boolean {
  const { callee } = node.instruction;
  if (callee.kind === "project") return callee.candidates.every((outline) => callees.uses(outline, argument));
  if (callee.kind !== "api") return isLaunch(node);
  const { accesses, library } = callee.api;
  return isHostLibrary(library) ? accesses === "memory" : accesses !== "address";
}
