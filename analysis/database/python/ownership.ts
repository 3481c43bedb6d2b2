/** What the rest of a Python project does with the handles that attributes and globals hold. */
import type { Home } from "../../checkers/resources/losses";
import { summarize } from "../../engine/summarize";
import { isLocated, pointersIn, type ClassName, type Location, type SymbolicValue } from "../../engine/symbolic-values";
import { isPythonClass, type PythonClass, type PythonFunction } from "../../frontends/python/definitions";
import { TOP_LEVEL } from "../../ir/main";
import { withLambdas } from "../../ir/search";
import { isReleaseName } from "../../models/naming";
import { listedFunction } from "../../models/lookup";
import { TEARDOWNS } from "../../models/python/standard";
import type { ResourceKind } from "../../models/types";
import type { Project } from "../project";
import { mayUseAttribute, mayUseGlobal, usersOf, withHeirs } from "./users";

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

function methodsOf({ python }: Project, owner: PythonClass): PythonFunction[] {
  return python.names.lineage(owner).classes.flatMap(({ methods }) => methods);
}

/** The method in which the class releases what it owns. */
export function teardownOf(project: Project, owner: PythonClass): PythonFunction | undefined {
  const methods = methodsOf(project, owner);
  return TEARDOWNS.flatMap((wanted) => methods.filter(({ name }) => wanted.test(name)))[0];
}

/** Whether an object of the class may release what the attribute holds, or give it to someone who does. */
export function cleansUp(project: Project, owner: PythonClass, field: string): boolean {
  const { python } = project;
  const mayCleanUp = (method: PythonFunction): boolean =>
    method.mentions.has(field) &&
    (python.hints(method).closes || method.mentions.has("return") || [...method.mentions].some(isReleaseName));
  return python.names.lineage(owner).hidden.length > 0 || methodsOf(project, owner).some(mayCleanUp);
}

/** The attribute or global whose release is looked for. */
interface Wanted {
  /** Its name, and those of the properties that give it. */
  readonly names: Set<string>;
  /** Whether an attribute of that class can be it. */
  isOf(owner: ClassName): boolean;
}

function isAt(location: Location, wanted: Wanted): boolean {
  if (location.kind === "variable") return false;
  if (location.kind === "pointee") return comesFrom(location.object, wanted);
  // Another module's global has that module's path after its name.
  if (location.kind === "global") return wanted.names.has(location.name.split(" ")[0] ?? "");
  const { name, owner, object } = location;
  const isNamed = wanted.names.has(name) && (typeof owner !== "object" || wanted.isOf(owner));
  // What is reached through it, as in `self.array.ctypes.data`, may be the handle again.
  return isNamed || comesFrom(object, wanted);
}

function comesFrom(symbolic: SymbolicValue, wanted: Wanted): boolean {
  return pointersIn(symbolic).some((pointer) => isLocated(pointer) && isAt(pointer.location, wanted));
}

type Use = "releases" | "returns" | "borrows";

/**
 * What the function does with the attribute or global. Giving it to unresolved code or putting it into a list counts as
 * releasing it, unless `mayOnlyLend`. Then returning it hands it over only if the function forgets it too.
 */
function useIn(project: Project, user: PythonFunction, wanted: Wanted, mayOnlyLend: boolean): Use {
  const whole = project.cfg(user);
  if (!whole) return "releases";
  let [releases, returns, forgets] = [false, false, false];
  for (const cfg of withLambdas(whole)) {
    const stored = new Set<string>();
    const isOurs = (symbolic: SymbolicValue): boolean =>
      comesFrom(symbolic, wanted) || pointersIn(symbolic).some(({ key }) => stored.has(key));
    const summary = summarize(cfg, project.summaryProvider, {
      name: "release of an attribute",
      release: (_, { pointers }) => (releases ||= pointers.some(isOurs)),
      unresolvedCall: (_, { call, symbolicValues }) =>
        (releases ||= isReleaseName(call.name) && symbolicValues.some(isOurs)),
      escape: (_, values, surely) => (releases ||= (surely || !mayOnlyLend) && [...values.values()].some(isOurs)),
      write: (_, { location, value, node }) => {
        if (node.instruction.kind !== "assign") return;
        const isNew =
          location.kind !== "variable" &&
          location.kind !== "global" &&
          location.object.kind === "conjured" &&
          location.object.origin === "managed";
        if (isAt(location, wanted)) {
          forgets = true;
          for (const { key } of pointersIn(value)) stored.add(key);
        } else releases ||= location.kind !== "variable" && !(mayOnlyLend && isNew) && comesFrom(value, wanted);
      },
    });
    releases ||= !summary;
    returns ||= summary?.outcomes.some(({ result }) => comesFrom(result, wanted)) === true;
  }
  return releases || (returns && (forgets || user.mentions.has("pop"))) ? "releases" : returns ? "returns" : "borrows";
}

function endsContext({ mentions }: PythonFunction): boolean {
  return [...mentions].some((name) => listedFunction(name)?.isTeardown);
}

/** Whether any function may release what the attribute or global holds, or hands it on. `acquirer` fills it. */
export function isReleasedSomewhere(
  project: Project,
  home: Home,
  kind: ResourceKind,
  acquirer: PythonFunction,
): boolean {
  const { path } = acquirer.span;
  const { enclosingClass, locals } = acquirer;
  const owner = home.kind === "field" ? enclosingClass : undefined;
  const family = owner && project.python.names.lineage(owner);
  const neighbours = family?.classes.flatMap(({ methods }) => methods) ?? [...locals.module.functions.values()];
  const isReflective = (one: PythonFunction): boolean =>
    [...one.mentions].some(isReleaseName) && mayReflect(one, home.name);
  if (neighbours.some((one) => (kind.livesInContext && endsContext(one)) || isReflective(one))) return true;
  // An unresolved base may release an attribute that it knows by name.
  const teardown = owner && teardownOf(project, owner);
  if (!teardown && family?.hidden.some((base) => !/TestCase$/.test(base))) return true;
  const heirs =
    family &&
    withHeirs(
      project,
      family.classes.map(({ name }) => name),
    );
  const names = new Set([home.name]);
  const isOf = (name: ClassName): boolean => {
    const other = project.summaryProvider.classOf(name);
    if (!owner || !other || !isPythonClass(other)) return true;
    return family?.classes.includes(other) === true || project.python.names.lineage(other).classes.includes(owner);
  };
  const wanted = { names, isOf };
  // A class that has a method to close it releases there, so elsewhere it only lends.
  const closers = neighbours.filter(({ name }) => TEARDOWNS.some((pattern) => pattern.test(name)));
  const ending = new Set(closers.flatMap(({ name, mentions }) => [name, ...mentions]));
  for (const name of names) {
    const isGetterOfClosed = teardown !== undefined && name !== home.name;
    const mayMean = heirs ? mayUseAttribute(name, path, heirs, kind, isGetterOfClosed) : mayUseGlobal(name, path);
    const users = usersOf(project, name, path, mayMean);
    if (!users) return true;
    for (const user of users) {
      // Releasing the old value to make room for a new one, or undoing a failed start, does not release the last one.
      if (user === acquirer && user.name !== TOP_LEVEL && owner) continue;
      const use = useIn(project, user, wanted, teardown !== undefined && !ending.has(user.name));
      if (use === "releases") return true;
      if (use !== "returns") continue;
      const isProperty = user.specifiers.has("property");
      // The caller of a getter is not followed, so it may release, unless it is for the class to do so.
      if (!isProperty && (!teardown || ending.has(user.name))) return true;
      names.add(user.name);
    }
  }
  return false;
}
