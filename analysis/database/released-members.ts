/** The members that a class's destructor may release with a GPU library's call. */
import { isInObject, isThis, type SymbolicValue } from "../engine/symbolic-values";
import { isHostMemory } from "../models/lookup";
import type { ResourceKind } from "../models/types";
import type { ClassOutline } from "../syntax/outline-types";
import { releasesCuda } from "./owners";
import type { Project } from "./project";

export interface ReleasedMember {
  readonly name: string;
  readonly kind: ResourceKind;
  /** The member is the handle, as against holding or pointing to it. */
  readonly isHandle: boolean;
}

function memberUnder(value: SymbolicValue): Omit<ReleasedMember, "kind"> | undefined {
  if (value.kind !== "initial" || !isInObject(value.location)) return undefined;
  const { location } = value;
  if (location.kind === "field" && isThis(location.object)) return { name: location.name, isHandle: true };
  const outer = memberUnder(location.object);
  return outer && { ...outer, isHandle: false };
}

export function releasedMembers(project: Project, owner: ClassOutline): ReleasedMember[] {
  const { symbols, summaryProvider } = project;
  const destructor = releasesCuda(project, owner) ? symbols.destructor(owner) : undefined;
  const outcomes = (destructor && summaryProvider.summary(destructor)?.outcomes) ?? [];
  return outcomes
    .flatMap(({ effects }) => effects)
    .flatMap(({ symbolic, fits = [] }) => {
      const kind = fits.flatMap((id) => summaryProvider.resourceKind(id) ?? []).find((one) => !isHostMemory(one));
      const member = memberUnder(symbolic);
      return kind && member ? { ...member, kind } : [];
    });
}
