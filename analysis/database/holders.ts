/** What the functions that share a member or a global put into it. */
import type { Cfg, Place } from "../ir/cfg";
import { apiOf, callBehind, isCall, pathKey, placeIn, rootPlace, withLambdas, type CallNode } from "../ir/search";
import type { ApiFunction } from "../models/lookup";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Project } from "./project";

export interface Filling {
  readonly node: CallNode;
  readonly acquires: ApiFunction["acquires"][number];
}

/** The methods that name a member of `this`, or the file's functions that name its global. */
export function sharersOf(
  { symbols, files }: Project,
  { owner, outline }: Cfg,
  place: Place,
): readonly FunctionOutline[] {
  if (place.kind !== "global" && place.kind !== "field") return [];
  const { path } = outline.span;
  const methods = new Set(
    owner && pathKey(rootPlace(place)) === "this" ? owner.prototypes.map(({ name }) => name) : [],
  );
  if (place.kind === "global" && symbols.global(place.name, path)) return files.functionsMentioning(path, place.name);
  return [...methods]
    .flatMap((name) => (owner ? symbols.definitions(owner, name) : []))
    .filter(({ mentions }) => mentions.has(place.name));
}

/** The acquisitions that fill the place. Undefined if it is also given something else, other than null. */
export function fillingsOf(project: Project, cfg: Cfg, place: Place): Filling[] | undefined {
  const key = pathKey(place);
  const fillings: Filling[] = [];
  for (const sharer of sharersOf(project, cfg, place)) {
    const whole = project.cfg(sharer);
    if (!whole) return undefined;
    for (const inner of withLambdas(whole)) {
      for (const node of inner.nodes) {
        const { instruction } = node;
        let source: CallNode | undefined;
        if (instruction.kind === "assign" && pathKey(instruction.target) === key) {
          if (instruction.value.kind === "constant") continue;
          source = callBehind(inner, instruction.value);
        } else if (isCall(node) && mayFill(node, key)) source = node;
        else continue;
        const acquires = source && apiOf(source)?.acquires[0];
        if (!source || !acquires) return undefined;
        if (acquires.call.via !== "subject") fillings.push({ node: source, acquires });
      }
    }
  }
  return fillings;
}

function mayFill(node: CallNode, key: string): boolean {
  const { callee, arguments: values } = node.instruction;
  return values.some((value, at) => {
    const isByReference =
      callee.kind === "project" && callee.candidates.some(({ parameters }) => parameters[at]?.type.isReference);
    return pathKey(placeIn(value)) === key && (value.kind === "address" || isByReference);
  });
}
