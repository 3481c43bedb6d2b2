/** What the rest of a Python project does with the handles that attributes and globals hold. */
import { listedFunction } from "../catalog/lookup";
import type { ResourceKind } from "../catalog/types";
import { withLambdas } from "../flow/search";
import type { Project } from "../project/project";
import { RELEASING_NAME } from "../walk/call";
import type { Home } from "../walk/function-facts";
import { summarize } from "../walk/summarize";
import { pointersIn, type Location, type Term } from "../walk/terms";
import { TOP_LEVEL, type PythonClass, type PythonFunction } from "./definitions";
import { moduleName } from "./files";

/** A name that more files than this spell is taken to be released by one of them. */
const MAX_FILES = 12;

/** Code that spells one of these may reach an attribute without naming it. */
const REFLECTION = ["getattr", "vars", "__dict__", "globals", "attrgetter"];

/** The methods that end an object's life, the likeliest first. */
const TEARDOWNS = [
  /^close$/,
  /^_?(?:free|destroy|release|clean_?up|dispose|tear_?down|finali[sz]e|shutdown)$/i,
  /^__exit__$/,
  /^__del__$/,
];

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
    (python.hints.get(method).closes ||
      method.mentions.has("return") ||
      [...method.mentions].some((name) => RELEASING_NAME.test(name)));
  return python.names.lineage(owner).hidden.length > 0 || methodsOf(project, owner).some(mayCleanUp);
}

function isAt(location: Location, names: ReadonlySet<string>): boolean {
  if (location.kind === "variable") return false;
  // Another module's global has that module's path after its name.
  if (location.kind !== "pointee" && names.has(location.name.split(" ")[0] ?? "")) return true;
  return location.kind === "pointee" && comesFrom(location.object, names);
}

function comesFrom(term: Term, names: ReadonlySet<string>): boolean {
  return pointersIn(term).some((pointer) => "location" in pointer && isAt(pointer.location, names));
}

type Use = "releases" | "returns" | "borrows";

/** What the function does with the attribute or global. Giving it to code out of sight counts as releasing it. */
function useIn(project: Project, user: PythonFunction, names: ReadonlySet<string>): Use {
  const whole = project.graph(user);
  if (!whole) return "releases";
  let [releases, returns] = [false, false];
  for (const graph of withLambdas(whole)) {
    const stored = new Set<string>();
    const isOurs = (term: Term): boolean =>
      comesFrom(term, names) || pointersIn(term).some(({ key }) => stored.has(key));
    const summary = summarize(graph, project.knowledge, {
      release: (term) => (releases ||= isOurs(term)),
      givenAway: (term) => (releases ||= isOurs(term)),
      written: (location, value) => {
        if (isAt(location, names)) for (const { key } of pointersIn(value)) stored.add(key);
        else releases ||= location.kind !== "variable" && comesFrom(value, names);
      },
    });
    releases ||= !summary;
    returns ||= summary?.outcomes.some(({ result }) => comesFrom(result, names)) === true;
  }
  return releases ? "releases" : returns ? "returns" : "borrows";
}

/** The functions that spell the name, in its own file and in those that can mean the same thing by it. */
function usersOf(
  project: Project,
  name: string,
  path: string,
  witnesses: readonly string[],
): PythonFunction[] | undefined {
  const { files, python } = project;
  const word = new RegExp(`(?<!\\w)${name}(?!\\w)`);
  const spells = (text: string): boolean => word.test(text) && witnesses.some((witness) => text.includes(witness));
  const paths = files.python.all().filter((other) => other !== path && spells(files.text.get(other) ?? ""));
  if (paths.length > MAX_FILES) return undefined;
  return [path, ...paths]
    .flatMap((file) => [...(python.readable(file)?.functions.values() ?? [])])
    .filter(({ isNested, mentions }) => !isNested && mentions.has(name));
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
  const isReflective = ({ mentions }: PythonFunction): boolean =>
    REFLECTION.some((word) => mentions.has(word)) && [...mentions].some((name) => RELEASING_NAME.test(name));
  if (neighbours.some((one) => (kind.livesInContext && endsContext(one)) || isReflective(one))) return true;
  // A base out of sight may release an attribute that it knows by name.
  if (family?.hidden.some((base) => !/TestCase$/.test(base))) return true;
  const witnesses = [
    moduleName(path),
    ...(family?.classes.map(({ name }) => name) ?? []),
    ...kind.release.map(({ name }) => name),
  ];
  const names = new Set([home.name]);
  for (const name of names) {
    const users = usersOf(project, name, path, witnesses);
    if (!users) return true;
    for (const user of users) {
      // Releasing the old value to make room for a new one, or undoing a failed start, does not release the last one.
      if (user === acquirer && user.name !== TOP_LEVEL && owner) continue;
      const use = useIn(project, user, names);
      if (use === "releases") return true;
      if (use === "returns") names.add(user.name);
      if (use === "returns" && (user.name.startsWith("__") || !user.specifiers.has("property"))) return true;
    }
  }
  return false;
}
