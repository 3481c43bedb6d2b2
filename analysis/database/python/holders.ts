/** What the rest of a Python project does with the handle that an attribute or a global holds. */
import { isPythonClass, type PythonFunction } from "../../frontends/python/definitions";
import type { Place } from "../../ir/cfg";
import { listedFunction } from "../../models/lookup";
import { isReleaseName } from "../../models/naming";
import type { ResourceKind } from "../../models/types";
import type { Project } from "../project";
import { keyOf, type AccessPath } from "./access-paths";
import { HandleFlow, type Holder } from "./handle-flow";
import { methodsOf, namesReachedFrom, teardownsOf } from "./teardowns";
import { mayUseAttribute, mayUseGlobal, usersOf, withHeirs } from "./users";

/** A handle that is passed on to more attributes than this is taken to be released through one of them. */
const MAX_HOLDERS = 12;

export interface Fate {
  /** The functions that read it and release it. */
  readonly releasers: ReadonlySet<PythonFunction>;
  /** The names of the holders that they read it from. */
  readonly releasedFrom: ReadonlySet<string>;
  /** Those that return it, or put it into another attribute. */
  readonly movers: ReadonlySet<PythonFunction>;
}

/** Whether the function may reach the attribute or global by its name as a string. */
function mayReflect({ locals: { module }, block }: PythonFunction, name: string): boolean {
  const words = module.syntax.tokensOf(block).map(({ text }) => text);
  const isOther = (word = ""): boolean => /^["']\w+["']$/.test(word) && word.slice(1, -1) !== name;
  return words.some(
    (word, at) =>
      /^(?:vars|__dict__|globals|attrgetter)$/.test(word) ||
      (word === "getattr" && !isOther(words[words.indexOf(",", at) + 1])),
  );
}

function endsContext({ mentions }: PythonFunction): boolean {
  return [...mentions].some((name) => listedFunction(name)?.isTeardown);
}

/** Whether the handle may end in a way that does not name its holder. */
function mayEndUnnamed(project: Project, { name, owner, storedBy }: Holder, kind: ResourceKind): boolean {
  const neighbours = owner ? methodsOf(project, owner) : [...storedBy.locals.module.functions.values()];
  const isReflective = (one: PythonFunction): boolean => [...one.mentions].some(isReleaseName) && mayReflect(one, name);
  if (neighbours.some((one) => (kind.livesInContext && endsContext(one)) || isReflective(one))) return true;
  // Another module's global has that module's path after its name.
  if (!owner) return name.includes(" ");
  // An unresolved base may release an attribute that it knows by name, unless the class sees to that itself.
  const { hidden } = project.python.names.lineage(owner);
  const hasOwnWay = teardownsOf(project, owner).length > 0 || neighbours.some((one) => isReleaseName(one.name));
  return !hasOwnWay && hidden.some((base) => !/TestCase$/.test(base));
}

/** It takes the value out as it returns it. */
function givesUp(project: Project, getter: PythonFunction, name: string): boolean {
  const isWritten = project
    .cfg(getter)
    ?.nodes.some(
      ({ instruction }) =>
        instruction.kind === "assign" && "name" in instruction.target && instruction.target.name === name,
    );
  return isWritten === true || getter.mentions.has("pop");
}

/** The flow from one holder through all that read it. Undefined if the handle may get out of sight. */
function flowFrom(project: Project, holder: Holder, kind: ResourceKind): HandleFlow | undefined {
  if (mayEndUnnamed(project, holder, kind)) return undefined;
  const { owner, storedBy } = holder;
  const { names } = project.python;
  const { path: file } = owner?.nameSpan ?? storedBy.span;
  const family = owner ? names.lineage(owner).classes : [];
  const heirs = withHeirs(
    project,
    family.map(({ name }) => name),
  );
  // A class that has a method to close it releases there, so elsewhere it only lends.
  const teardowns = owner ? teardownsOf(project, owner) : [];
  const ending = owner && namesReachedFrom(project, owner, teardowns);
  const onlyLends = ({ name }: PythonFunction): boolean => teardowns.length > 0 && !ending?.has(name);

  /** The holder, and the properties and methods that give it. */
  const [attributes, getters] = [new Map([[holder.name, [holder.path]]]), new Map<string, AccessPath[]>()];
  const at = (place: Place): AccessPath[] => {
    if (place.kind === "global") return owner ? [] : (attributes.get(place.name.split(" ")[0] ?? "") ?? []);
    if (place.kind !== "field" || !attributes.has(place.name)) return [];
    const other = typeof place.owner === "object" && isPythonClass(place.owner) ? place.owner : undefined;
    const isRelated = !owner || !other || family.includes(other) || names.lineage(other).classes.includes(owner);
    return isRelated ? (attributes.get(place.name) ?? []) : [];
  };
  const flow = new HandleFlow(project, kind, { at, givenBy: (name) => getters.get(name) ?? [] });
  const readUsersOf = (name: string): boolean => {
    const isGetterOfClosed = teardowns.length > 0 && name !== holder.name;
    const mayMean = owner ? mayUseAttribute(name, file, heirs, kind, isGetterOfClosed) : mayUseGlobal(name, file);
    const graphs = usersOf(project, name, file, mayMean, storedBy)?.map((user) => project.cfg(user));
    for (const cfg of graphs ?? []) if (cfg) flow.startIn(cfg);
    flow.run();
    return graphs?.every(Boolean) === true;
  };
  if (!readUsersOf(holder.name)) return undefined;
  for (const { from, path } of flow.results) {
    const isProperty = from.specifiers.has("property");
    // The caller of a getter may lie outside the project, and release, unless it is for the class to do so.
    if (givesUp(project, from, holder.name) || (!isProperty && !onlyLends(from))) return undefined;
    for (const givers of isProperty ? [attributes, getters] : [getters])
      givers.set(from.name, [...(givers.get(from.name) ?? []), path]);
    if (!readUsersOf(from.name)) return undefined;
  }
  const isLoan = flow.escapes.every(
    ({ from, callee }) => callee !== undefined && !isReleaseName(callee) && onlyLends(from),
  );
  return isLoan ? flow : undefined;
}

/** What becomes of the handle in these holders, and in those that get it from them. Undefined if that cannot be told. */
export function fateOf(project: Project, holders: readonly Holder[], kind: ResourceKind): Fate | undefined {
  const [releasers, movers] = [new Set<PythonFunction>(), new Set<PythonFunction>()];
  const releasedFrom = new Set<string>();
  const idOf = ({ owner, name, path }: Holder): string => `${owner?.name}.${name}${keyOf(path)}`;
  const pending = new Map(holders.map((holder) => [idOf(holder), holder]));
  for (const holder of pending.values()) {
    const flow = pending.size > MAX_HOLDERS ? undefined : flowFrom(project, holder, kind);
    if (!flow) return undefined;
    for (const releaser of flow.releasers) releasers.add(releaser);
    if (flow.releasers.size > 0) releasedFrom.add(holder.name);
    for (const { from } of flow.results) movers.add(from);
    for (const next of flow.holders) {
      if (next.name !== holder.name) movers.add(next.storedBy);
      if (!pending.has(idOf(next))) pending.set(idOf(next), next);
    }
  }
  return { releasers, releasedFrom, movers };
}
