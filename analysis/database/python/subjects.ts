/** Mappings and registrations, which have no handle of their own and are ended by naming their subject again. */
import type { PythonClass, PythonFunction } from "../../frontends/python/definitions";
import type { Place, Value } from "../../ir/cfg";
import { apiOf, baseOf, isCall, memberAt, placeIn, withLambdas } from "../../ir/search";
import { ADDRESS_FIELD } from "../../models/python/standard";
import type { ResourceKind } from "../../models/types";
import type { Project } from "../project";
import { methodsOf } from "./teardowns";

/** The attribute of `self` that the value is read from, as in `self.array.ctypes.data`. */
export function attributeBehind(value: Value | undefined): Place | undefined {
  const place = placeIn(value);
  if (!place || memberAt(place) !== undefined) return place;
  // Any other field may be that of an object which ends the registration itself.
  return place.kind === "field" && !ADDRESS_FIELD.test(place.name) ? undefined : attributeBehind(baseOf(place));
}

/** The attributes that the method's calls name as subjects; undefined for a subject that it gets in another way. */
function subjectsIn(
  project: Project,
  method: PythonFunction,
  role: "acquires" | "releases",
  kind: ResourceKind,
): (string | undefined)[] {
  const { opens, closes } = project.python.hints(method);
  const cfg = opens || closes ? project.cfg(method) : undefined;
  return (cfg ? withLambdas(cfg) : [])
    .flatMap(({ nodes }) => nodes.filter(isCall))
    .flatMap((node) =>
      (apiOf(node)?.[role] ?? [])
        .filter((row) => row.kind.id === kind.id)
        .map(({ call }) => memberAt(attributeBehind(node.instruction.arguments[call.argument ?? 0]))),
    );
}

/** The methods that end one whose subject may have been worked out anew, and so may be any. */
export function releasersOfAnySubject(project: Project, owner: PythonClass, kind: ResourceKind): PythonFunction[] {
  const methods = methodsOf(project, owner);
  const known = methods.flatMap((method) => subjectsIn(project, method, "acquires", kind));
  return methods.filter((method) =>
    subjectsIn(project, method, "releases", kind).some((name) => name === undefined || !known.includes(name)),
  );
}
