import { insideOf, type Viewpoint } from "../frontends/cpp/resolve/symbols";
import { standardType } from "../models/standard";
import type { Type } from "../syntax/declarators";
import type { ClassOutline } from "../syntax/outline-types";
import { failuresAtExitIn, type Failure } from "./failures";
import { releasesCuda } from "./owners";
import type { Project } from "./project";

/** How many holders and members deep an owner is looked for. */
const MAX_NESTING = 3;

export interface ExitHazard {
  readonly owner: ClassOutline;
  readonly failure: Failure;
}

/** A release that throws or aborts if an object of this type is destroyed after CUDA has unloaded. */
export function hazardAtExit(project: Project, written: Type, from: Viewpoint, nesting = 0): ExitHazard | undefined {
  if (written.isReference || written.indirections > Number(written.isArray) || nesting > MAX_NESTING) return undefined;
  const { type, outline: owner } = project.symbols.resolve(written, from);
  if (type.indirections > written.indirections) return undefined;
  if (!owner) {
    const { owns, category } = standardType(type);
    const held = type.templateArguments[owns ?? -1];
    const hasOwnDeleter = category === "unique" && type.templateArguments.length > 1;
    return held && !hasOwnDeleter ? hazardAtExit(project, held, from, nesting + 1) : undefined;
  }
  const destructor = releasesCuda(project, owner) ? project.symbols.destructor(owner) : undefined;
  const cfg = destructor && project.cfg(destructor);
  const failure = cfg && failuresAtExitIn(project, cfg).find(({ consequence }) => consequence !== "reports");
  if (failure) return { owner, failure };
  for (const field of owner.fields) {
    const hazard = field.isStatic ? undefined : hazardAtExit(project, field.type, insideOf(owner), nesting + 1);
    if (hazard) return hazard;
  }
  return undefined;
}
