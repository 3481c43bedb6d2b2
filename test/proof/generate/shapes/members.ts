/** A class whose private handles can become owners. */
import type { Body, Variable } from "../body";
import { RESOURCES } from "../resources";
import { acquire, use, work } from "../steps";
import type { Shape } from "./shape";

const POINTERS = RESOURCES.filter(({ isInteger }) => !isInteger);

function releasesOf(body: Body, members: readonly Variable[]): string[] {
  const { random } = body;
  return members.flatMap(({ name, resource, condition }) => {
    const call = body.fill(resource.release, name);
    const statement = random.pick([`${call};`, `${resource.api}_MUST(${call});`]);
    const lines = random.chance(0.3) ? [statement, `${name} = ${body.style.null};`] : [statement];
    return condition !== undefined || random.chance(0.3) ? [`if (${name}) {`, ...lines, "}"] : lines;
  });
}

/** With a destructor, the constructor loses them. With none, every object does. */
export const owningMember: Shape = {
  name: "owning_member",
  inC: "never",
  handlings: ["throw"],
  inConstructor: "always",
  write({ body, seed }) {
    const { random } = body;
    const name = `Engine${seed}`;
    const members = Array.from({ length: random.between(1, 3) }, () => {
      const condition = random.chance(0.2) ? body.fill("@wide") : undefined;
      const { variable } = acquire(body, { isMember: true, resource: random.pick(POINTERS), condition });
      for (let left = random.between(1, 5); left > 0; left--) work(body);
      return variable ?? [];
    }).flat();
    const step = body.collect(() => members.forEach((member) => use(body, member)));
    const { declarations, arguments: passed } = body.signature();
    const parameters = declarations.map((declaration) => `__attribute__((unused)) ${declaration}`).join(", ");
    const getters = members.map((member, at) => `${member.resource.type} get${at}() const { return ${member.name}; }`);
    const definitions: [type: string, head: string, lines: readonly string[]][] = [
      ["", `${name}(${parameters})`, body.lines],
      ["void ", `step(${parameters})`, step],
    ];
    if (random.chance(0.6)) definitions.push(["", `~${name}()`, releasesOf(body, members)]);
    const isInline = random.chance(0.5);
    const define = (qualifier: string): string[] =>
      definitions.flatMap(([type, head, lines]) => [`${type}${qualifier}${head} {`, ...lines, "}", ""]);
    return {
      lines: [
        ...[`class ${name} {`, "public:"],
        ...(isInline ? define("") : definitions.map(([type, head]) => `${type}${head};`)),
        ...[`${name}(const ${name}&) = delete;`, `${name}& operator=(const ${name}&) = delete;`, ...getters],
        ...["", "private:", ...body.members, "};", ""],
        ...(isInline ? [] : define(`${name}::`)),
      ],
      driver: `${name} object{${passed.join(", ")}}; object.step(${passed.join(", ")}); return object.get0() != 0;`,
    };
  },
};
