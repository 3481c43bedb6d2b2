/** Members that the destructor releases when they are gone already. */
import {
  likelihoodOf,
  releasedMembers,
  type Project,
  type ReleasedMember,
  type RuleContext,
} from "../../../analysis/api/database";
import { apiOf, insideOf, memberAt } from "../../../analysis/api/ir";
import { standardType } from "../../../analysis/api/models";
import type { ClassOutline, Type } from "../../../analysis/api/syntax";
import { subjectOf } from "../../common/leaks";
import { calleeOf, circumstance, traceOf } from "../../common/traces";
import type { Report } from "../../rule";

/** A method releases a member, and fails before it has given it a new value. */
export function danglingMembers(context: RuleContext): Report[] {
  const { project, facts } = context;
  const { owner } = facts.cfg;
  return facts.danglingMembers.flatMap(({ member, releasedAt, exit }): Report[] => {
    const owned = owner && releasedMembers(project, owner).find(({ name, isHandle }) => name === member && isHandle);
    const destructor = owner && project.symbols.destructor(owner);
    // A destructor that tests some other member may know better.
    const changesOthers = (name: string): boolean =>
      name !== member &&
      !!destructor?.mentions.has(name) &&
      isSetBefore(context, name, exit.steps[0]?.node?.index ?? 0);
    if (!owned || !destructor || owner.fields.some(({ name }) => changesOthers(name))) return [];
    return [
      {
        span: releasedAt.span,
        symbol: member,
        severity: likelihoodOf(exit) === "survivable" ? "warning" : "info",
        impact: likelihoodOf(exit) === "survivable" ? "high" : "low",
        message: `${subjectOf({ kind: owned.kind, symbol: member })} is released again by ${destructor.name} ${circumstance(context, exit)}`,
        trace: [
          {
            span: releasedAt.span,
            message: `${calleeOf(releasedAt)} releases it, and \`${member}\` keeps the old handle`,
          },
          ...traceOf(context, exit.steps),
          { span: destructor.nameSpan, message: "The destructor releases it again" },
        ],
      },
    ];
  });
}

function isSetBefore({ facts: { cfg } }: RuleContext, member: string, index: number): boolean {
  return cfg.nodes
    .slice(0, index)
    .some(({ instruction }) => instruction.kind === "assign" && memberAt(instruction.target) === member);
}

/** How many smart pointers, containers and members deep an owner is looked for. */
const MAX_NESTING = 3;

/** What the end of an object of this type releases, of that which a teardown ends. */
function releasedWith(project: Project, written: Type, holder: ClassOutline, nesting = 0): ReleasedMember | undefined {
  if (written.isReference || written.indirections > Number(written.isArray) || nesting > MAX_NESTING) return undefined;
  const { type, outline } = project.symbols.resolve(written, insideOf(holder));
  if (type.indirections > written.indirections) return undefined;
  const element = outline ? undefined : type.templateArguments[standardType(type).owns ?? -1];
  if (!outline) return element && releasedWith(project, element, holder, nesting + 1);
  return releasedMembers(project, outline).find(({ kind }) => kind.livesInContext);
}

/** A destructor resets the device, and its members are destroyed after its body. */
export function membersAfterReset({ project, facts: { cfg } }: RuleContext): Report[] {
  const { owner, outline, role } = cfg;
  const reset = role === "destructor" ? cfg.nodes.find((node) => apiOf(node)?.endsDeviceChosenBy) : undefined;
  const teardown = reset && owner && project.ownership.teardown.get(owner);
  if (!reset || !owner || !teardown) return [];
  for (const { name, type, isStatic } of owner.fields) {
    const isDealtWith = isStatic || [outline, ...teardown].some(({ mentions }) => mentions.has(name));
    const released = isDealtWith ? undefined : releasedWith(project, type, owner);
    if (!released) continue;
    const message = `The member \`${name}\` is destroyed after this ${calleeOf(reset)}, and releases its ${released.kind.noun} again`;
    const trace = [
      { span: reset.span, message: `${calleeOf(reset)} releases all that the device holds` },
      { span: { ...outline.body, start: outline.body.end - 1 }, message: `\`${name}\` is destroyed` },
    ];
    return [{ span: reset.span, symbol: name, message, trace }];
  }
  return [];
}
