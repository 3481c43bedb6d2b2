/** What the functions that share an attribute or a global put into it. */
import type { Place } from "../flow/graph";
import { pathKey, withLambdas } from "../flow/search";
import type { Project } from "../project/project";
import { globalsOf, isPythonClass } from "./definitions";
import type { PythonGraph } from "./notes";
import { mergeAll, type Shape } from "./shapes";

/** What holds of every value that an attribute of `self`, or a global, is given. */
export function storedShape(project: Project, { owner, notes }: PythonGraph, place: Place): Shape | undefined {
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
      const whole = project.graph(sharer);
      const stores = whole && withLambdas(whole).flatMap((graph) => (graph as PythonGraph).notes.stores);
      return stores?.filter((store) => pathKey(store.place) === key).map(({ shape }) => shape) ?? [undefined];
    });
  return mergeAll(shapes);
}
