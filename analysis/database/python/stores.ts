/** What the functions that share an attribute or a global put into it. */
import { globalsOf, isPythonClass } from "../../frontends/python/definitions";
import type { PythonCfg } from "../../frontends/python/notes";
import { mergeAll, type Shape } from "../../frontends/python/shapes";
import type { Place } from "../../ir/cfg";
import { pathKey, withLambdas } from "../../ir/search";
import type { Project } from "../project";

/** What holds of every value that an attribute of `self`, or a global, is given. */
export function storedShape(project: Project, { owner, notes }: PythonCfg, place: Place): Shape | undefined {
  const key = pathKey(place);
  const isOwn = place.kind === "field" && key === `this.${place.name}` && owner && isPythonClass(owner);
  if (place.kind !== "global" && !isOwn) return undefined;
  const { module } = notes.definition.locals;
  const classes = isOwn ? project.python.names.lineage(owner).classes : [];
  if (classes.some(({ members }) => members.bindings.has(place.name))) return undefined;
  if (!isOwn && !globalsOf(module).bindings.has(place.name)) return undefined;
  const sharers = isOwn ? classes.flatMap(({ methods }) => methods) : [...module.functions.values()];
  const shapes = sharers
    .filter(({ isNested, mentions }) => !isNested && mentions.has(place.name))
    .flatMap((sharer) => {
      const whole = project.cfg(sharer);
      const stores = whole && withLambdas(whole).flatMap((cfg) => (cfg as PythonCfg).notes.stores);
      return stores?.filter((store) => pathKey(store.place) === key).map(({ shape }) => shape) ?? [undefined];
    });
  return mergeAll(shapes);
}
