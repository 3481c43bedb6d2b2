/** Handles that only the last of their users may release. */
import type { Body } from "../body";
import type { Written } from "../cases";
import { RESOURCES, type Resource } from "../resources";
import { releaseOf } from "../steps";
import type { Draft, Shape } from "./shape";

/** Those whose calls need no parameter. */
const PLAIN = RESOURCES.map((resource) => ({
  ...resource,
  acquire: resource.acquire.filter((call) => !call.includes("@")),
  use: resource.use.filter((call) => !call.includes("@")),
})).filter(({ acquire, use }) => acquire.length > 0 && use.length > 0);

function whenLast(body: Body, users: string, statements: readonly string[], exit: string): string[] {
  return body.random.pick([
    [`if (--${users} == 0) {`, ...statements, "}"],
    [`${users} -= 1;`, `if (!${users}) {`, ...statements, "}"],
    [`if (--${users} > 0) ${exit}`, ...statements],
  ]);
}

function call(body: Body, resource: Resource, which: "acquire" | "use", handle: string): string[] {
  return body.collect(() => body.check(resource.api, body.fill(body.random.pick(resource[which]), handle)));
}

/** The destroy function forgets one of the members. */
function writeSharedObject({ body, seed }: Draft): Written {
  const areMethods = !body.style.isC && body.random.chance(0.5);
  const type = `Context${seed}`;
  const self = areMethods ? "" : "context->";
  const members = ["table", "scratch", "extra"]
    .slice(0, body.random.between(2, 3))
    .map((name) => ({ name, resource: body.random.pick(PLAIN) }));
  const forgotten = body.random.pick(members);
  const calls = (which: "acquire" | "use"): string[] =>
    members.flatMap(({ name, resource }) => call(body, resource, which, self + name));
  const releases = members
    .filter((member) => member !== forgotten)
    .map(({ name, resource }) => releaseOf(body, resource, self + name, false));
  const define = (result: string, verb: string, statements: readonly string[]): string[] => [
    areMethods ? `${result} ${verb}() {` : `${result} context${seed}_${verb}(struct ${type}* context) {`,
    ...statements,
    "}",
    "",
  ];
  const functions = [
    ...define("int", "init", [...calls("acquire"), `${self}users = 1;`, "return 0;"]),
    ...define("void", "retain", [`++${self}users;`]),
    ...define("int", "run", [...calls("use"), "return 0;"]),
    ...define("void", "destroy", whenLast(body, `${self}users`, releases, "return;")),
  ];
  const fields = ["int users;", ...members.map(({ name, resource }) => `${resource.type} ${name};`)];
  const invoke = (verb: string): string => (areMethods ? `shared.${verb}()` : `context${seed}_${verb}(&shared)`);
  return {
    lines: [
      `struct ${type} {`,
      ...(areMethods ? [...functions, ...fields, "};"] : [...fields, "};", "", ...functions]),
    ],
    driver: `struct ${type} shared; int result = ${invoke("init")}; if (result) return result;
  if (first) { ${invoke("retain")}; ${invoke("destroy")}; }
  result = ${invoke("run")}; ${invoke("destroy")}; return result;`,
  };
}

/** A local is published, and the caller may be among its users. */
function writeSharedLocal({ body, seed }: Draft): Written {
  const resource = body.random.pick(PLAIN);
  const [name, none] = [`publish_${seed}`, body.nullOf(resource)];
  const release = [releaseOf(body, resource, "handle", false), `*shared = ${none};`];
  const take = "fake_take((unsigned long long)shared);";
  const run = `result = ${name}(&shared, &users);`;
  return {
    lines: [
      `int ${name}(${resource.type}* shared, int* users) {`,
      `${resource.type} handle = ${none};`,
      ...call(body, resource, "acquire", "handle"),
      ...(body.random.chance(0.5) ? call(body, resource, "use", "handle") : []),
      "*shared = handle;",
      "++*users;",
      ...call(body, resource, "use", "handle"),
      ...whenLast(body, "*users", release, "return 0;"),
      "return 0;",
      "}",
    ],
    driver: `${resource.type} shared = 0; int users = first, result;
  ${body.throws ? `try { ${run} } catch (...) { ${take} throw; }` : run} ${take} return result;`,
  };
}

export const referenceCount: Shape = {
  name: "reference_count",
  handlings: ["throw", "return", "die"],
  inConstructor: "never",
  write: (draft) => draft.body.random.pick([writeSharedObject, writeSharedObject, writeSharedLocal])(draft),
};
