/** The call that releases a resource, spelled as this project spells it. */
import type { Project } from "../../../analysis/api/database";
import type { Variable } from "../../../analysis/api/ir";
import { listedFunction, spellLike, type Release, type ResourceKind } from "../../../analysis/api/models";
import type { FunctionOutline } from "../../../analysis/api/syntax";
import type { Layout } from "../../edit/layout";
import type { Body } from "../body";
import type { Phrase } from "./phrase";

export interface ReleaseCall {
  /** The call, with no semicolon. */
  readonly of: (handle: string) => string;
  /** The other variables that it names. */
  readonly variables: readonly Variable[];
  readonly isNullSafe: boolean;
  readonly isByAddress: boolean;
  readonly mayThrow: boolean;
  /** What goes before the call where its result is not used. */
  readonly discard: string;
  /** The catalog's row, where it is the library's own function. */
  readonly row: Release | undefined;
  /** The handle is its only argument, with no cast. */
  readonly isPlain: boolean;
}

/** How many calls deep a release function is searched for a `throw`. */
const THROW_SEARCH_DEPTH = 4;

export function canThrow(project: Project, outline: FunctionOutline, depth = THROW_SEARCH_DEPTH): boolean {
  if (outline.specifiers.has("noexcept") && !outline.specifiers.has("false")) return false;
  return (project.cfg(outline)?.nodes ?? []).some(({ instruction }) => {
    if (instruction.kind !== "call" || instruction.callee.kind !== "project") return instruction.kind === "throw";
    return depth > 0 && instruction.callee.candidates.some((callee) => canThrow(project, callee, depth - 1));
  });
}

export function releasesKind(project: Project, outline: FunctionOutline, { id }: ResourceKind): boolean {
  const effects = project.summaryProvider.summary(outline)?.outcomes.flatMap((outcome) => outcome.effects) ?? [];
  return effects.some(({ kind, fits }) => kind === "released" && fits?.includes(id));
}

/** A callee such as `driver->pfn_cuMemAlloc`, with the function `to` in the place of `from`, and in the same dialect. */
export function respelled(callee: string, from: string, to: string): string {
  return callee.replace(/\w+/g, (word) => (word.includes(from) ? spelledAs(word, from, to) : word));
}

function spelledAs(word: string, from: string, to: string): string {
  // A macro of the project's may put affixes of its own around the name.
  return listedFunction(word) ? spellLike(to, word) : word.replace(from, to);
}

export function callOf(name: string, list: string): string {
  return listedFunction(name)?.releases[0]?.call.isOperator ? `${name} ${list}` : `${name}(${list})`;
}

export function assemble(
  { text: name, variables }: Phrase,
  parts: readonly (Phrase | ((handle: string) => string))[],
): Pick<ReleaseCall, "of" | "variables"> {
  const spelled = (handle: string): string =>
    parts.map((part) => ("text" in part ? part.text : part(handle))).join(", ");
  return {
    of: (handle) => callOf(name, spelled(handle)),
    variables: [...variables, ...parts.flatMap((part) => ("text" in part ? part.variables : []))],
  };
}

export function plain(text: string): Phrase {
  return { text, variables: [] };
}

export function addressOf(handle: string): string {
  return handle.startsWith("*") ? handle.slice(1) : `&${handle}`;
}

/** Clean-up runs while another failure is being reported, or in a deleter, so nothing may leave it. */
export function withoutThrowing(layout: Layout, statement: string, mayThrow: boolean): string[] {
  return mayThrow ? [...layout.opening("try"), ...layout.indented([statement]), ...layout.catchAll([])] : [statement];
}

export function quietly({ layout }: Pick<Body, "layout">, release: ReleaseCall, handle: string): string[] {
  return withoutThrowing(layout, `${release.discard}${release.of(handle)};`, release.mayThrow);
}
