/** Members that the destructor releases when they are gone already. */
import {
  likelihoodOf,
  releasedMembers,
  type CfgContext,
  type Project,
  type ReleasedMember,
  type RuleContext,
} from "../../../analysis/api/database";
import {
  apiOf,
  insideOf,
  isCall,
  memberAt,
  pathKey,
  placeIn,
  reachable,
  type CallNode,
  type Node,
  type Value,
} from "../../../analysis/api/ir";
import { standardType } from "../../../analysis/api/models";
import type { ClassOutline, FunctionOutline, Type } from "../../../analysis/api/syntax";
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

/** The members of its object that a method releases, if it changes nothing that the destructor could go by. */
function releasedQuietly(project: Project, method: FunctionOutline, destructor: FunctionOutline): string[] {
  const cfg = project.cfg(method);
  const isPlain = (node: Node): boolean =>
    node.instruction.kind === "assign"
      ? !destructor.mentions.has(memberAt(node.instruction.target) ?? "")
      : !isCall(node) || apiOf(node) !== undefined;
  if (!cfg?.nodes.every(isPlain)) return [];
  return cfg.nodes.filter(isCall).flatMap((node) => {
    const release = apiOf(node)?.releases.find(({ kind, call }) => !kind.isCounted && !call.byAddress);
    return (release && memberAt(placeIn(node.instruction.arguments[release.call.argument]))) ?? [];
  });
}

function soleCallee({ instruction: { callee } }: CallNode): FunctionOutline | undefined {
  return callee.kind === "project" && callee.candidates.length === 1 ? callee.candidates[0] : undefined;
}

function objectEndedBy(node: CallNode): Value | undefined {
  const { role, receiver, arguments: values } = node.instruction;
  if (role === "destructor") return receiver;
  return apiOf(node)?.releases[0]?.call.isOperator ? values[0] : undefined;
}

/** As in `batch->close(); delete batch;`, where both release one member. */
export function closedThenDestroyed({ project, cfg }: CfgContext): Report[] {
  const calls = cfg.nodes.filter(isCall);
  return calls.flatMap((end, at): Report[] => {
    const before = calls[at - 1];
    const object = pathKey(placeIn(objectEndedBy(end)));
    const isOnSame = before && !before.instruction.role && pathKey(placeIn(before.instruction.receiver)) === object;
    const method = isOnSame && object !== "?" && reachable(before.next).has(end) ? soleCallee(before) : undefined;
    const owner = method && project.symbols.ownerOf(method);
    const destructor = owner && project.symbols.destructor(owner);
    if (!before || !method || !owner || !destructor) return [];
    const names = releasedQuietly(project, method, destructor);
    const twice = releasedMembers(project, owner).find(({ name, isHandle }) => isHandle && names.includes(name));
    if (!twice) return [];
    return [
      {
        span: before.span,
        symbol: twice.name,
        message: `${subjectOf({ kind: twice.kind, symbol: twice.name })} is released by ${method.name}, and again by ${destructor.name}`,
        trace: [
          { span: before.span, message: `${method.name} releases it, and \`${twice.name}\` keeps the old handle` },
          { span: end.span, message: "The destructor releases it again" },
        ],
      },
    ];
  });
}
