import { isAcquisition } from "../engine/summary-types";
import type { Cfg, Node, Place } from "../ir/cfg";
import { apiOf, callBehind, isCall, type CallNode } from "../ir/search";
import { isHostMemory } from "../models/lookup";
import { descendantsOf } from "../syntax/tree";
import { ownerMadeBy } from "./owners";
import type { Project } from "./project";

/** A CUDA resource, or an object that owns one, is made and put in a place. */
export interface Creation {
  readonly node: Node;
  readonly place: Place;
  readonly noun: string;
}

function returnedResourceOf({ summaryProvider }: Project, { instruction: { callee } }: CallNode): string | undefined {
  const outcomes =
    callee.kind === "project" ? callee.candidates.flatMap((one) => summaryProvider.summary(one)?.outcomes ?? []) : [];
  const returned = outcomes
    .flatMap(({ entries }) => entries.filter(isAcquisition))
    .find(({ isOrdinaryMemory, isInReceiver }) => !isOrdinaryMemory && !isInReceiver);
  return returned && summaryProvider.resourceKind(returned.kind)?.noun;
}

export function creationAt(project: Project, cfg: Cfg, node: Node): Creation | undefined {
  const { instruction, syntax } = node;
  if (instruction.kind === "assign" && syntax) {
    const call = callBehind(cfg, instruction.value);
    const owner = descendantsOf(syntax)
      .map((part) => ownerMadeBy(project, cfg, part))
      .find(Boolean);
    const noun = owner?.name ?? (call && returnedResourceOf(project, call));
    return noun === undefined ? undefined : { node, place: instruction.target, noun };
  }
  if (!isCall(node)) return undefined;
  const acquires = apiOf(node)?.acquires.find(({ kind, call }) => !isHostMemory(kind) && call.via === "out");
  const values = node.instruction.arguments;
  const target = acquires ? values[acquires.call.argument ?? 0] : values.find(({ kind }) => kind === "address");
  const noun = target?.kind === "address" ? (acquires?.kind.noun ?? returnedResourceOf(project, node)) : undefined;
  return target?.kind === "address" && noun !== undefined ? { node, place: target.place, noun } : undefined;
}
