/** Whether the attribute or global that a Python function puts a handle into ever releases it. */
import type { ResourceFacts } from "../../checkers/resources/losses";
import type { PythonClass, PythonFunction } from "../../frontends/python/definitions";
import type { Cfg } from "../../ir/cfg";
import { isKeeperName, isReleaseName, isUndoName } from "../../models/naming";
import type { UnreleasedMember } from "../front-end";
import type { Project } from "../project";
import { flowsFrom } from "./acquisitions";
import { dropOf } from "./drops";
import type { Escape, HandleFlow, Holder } from "./handle-flow";
import { fateOf } from "./holders";
import { releasersOfAnySubject } from "./subjects";
import { methodsOf, namesReachedFrom, teardownsOf } from "./teardowns";
import { isInstantiated } from "./users";

type Attribute = Holder & { readonly owner: PythonClass };

function isAttribute(holder: Holder): holder is Attribute {
  return holder.owner !== undefined;
}

/** `isManaged`: the class's teardown names the attribute, so a callee that sets something up takes nothing over. */
function isLoan({ callee }: Escape, isManaged: boolean): boolean {
  return callee !== undefined && !(isManaged ? isReleaseName : isKeeperName)(callee) && /^_*[a-z]/.test(callee);
}

/** The attribute whose class answers for the handle, if there is no other way to release it. */
function owningAttribute(project: Project, cfg: Cfg, { holders, escapes, results }: HandleFlow): Attribute | undefined {
  const attributes = holders.filter(isAttribute);
  const closed = attributes.find(({ owner }) => teardownsOf(project, owner).length > 0);
  if (!closed) {
    const isKept = escapes.length === 0 && results.length === 0;
    return isKept ? attributes.find(({ owner, isOfClass }) => owner === cfg.owner && !isOfClass) : undefined;
  }
  const isManaged = namesReachedFrom(project, closed.owner, teardownsOf(project, closed.owner)).has(closed.name);
  // A caller that gets the handle too may release it, or give it to a method that does.
  const takesBack = (one: PythonFunction): boolean => one !== cfg.outline && project.python.hints(one).closes;
  const isLedger = isManaged && closed.path.length > 0 && !methodsOf(project, closed.owner).some(takesBack);
  const isOwn = results.length > 0 ? isLedger : isManaged || !closed.isOfClass;
  return isOwn && escapes.every((escape) => isLoan(escape, isManaged)) ? closed : undefined;
}

/** Whether closing an object of the class reaches none of the releases, although it is there for that. */
function isLeftByTeardown(
  project: Project,
  acquirer: Cfg,
  owner: PythonClass,
  releasers: readonly PythonFunction[],
): boolean {
  const [methods, teardowns] = [methodsOf(project, owner), teardownsOf(project, owner)];
  if (!teardowns.some((one) => project.python.hints(one).closes)) return false;
  const starts = methods.filter(({ name }) => name === "__init__");
  // The caller may be meant to end it first, by a method such as `stop`.
  const ends = methods.filter(({ name }) => !name.startsWith("_") && (isReleaseName(name) || isUndoName(name)));
  const reached = namesReachedFrom(project, owner, [...starts, ...ends, ...teardowns]);
  return (
    namesReachedFrom(project, owner, starts).has(acquirer.outline.name) &&
    releasers.every((one) => methods.includes(one) && !reached.has(one.name))
  );
}

/** A release in a derived class does nothing for the objects of a base that has its own teardown. */
function isOfHeir(project: Project, { enclosingClass }: PythonFunction, owner: PythonClass): boolean {
  return (
    enclosingClass !== undefined &&
    project.python.names.lineage(enclosingClass).classes.indexOf(owner) > 0 &&
    teardownsOf(project, owner).some((one) => project.python.hints(one).closes) &&
    isInstantiated(project, owner.name)
  );
}

function judge(
  project: Project,
  cfg: Cfg,
  { acquired: { kind, call } }: ResourceFacts,
  flow: HandleFlow,
): UnreleasedMember | undefined {
  const attribute = owningAttribute(project, cfg, flow);
  const fate = attribute && fateOf(project, flow.holders, kind);
  if (!fate) return undefined;
  const { owner, name: field } = attribute;
  const hasOtherRelease = [...fate.releasers].some((one) => one !== cfg.outline);
  const member = { owner, field, teardown: teardownsOf(project, owner)[0], hasOtherRelease };
  const isSubject = call.via === "subject";
  // Memory that others own may outlive the object, and its registration with it.
  if (isSubject && !member.teardown) return undefined;
  // Releasing the old value to make room for a new one, or undoing a failed start, does not release the last one.
  const releasers = [...fate.releasers, ...(isSubject ? releasersOfAnySubject(project, owner, kind) : [])].filter(
    (one) => one !== cfg.outline && !isOfHeir(project, one, owner),
  );
  if (releasers.length === 0 || isLeftByTeardown(project, cfg, owner, releasers)) return member;
  const droppedAt = isSubject ? undefined : dropOf(project, attribute, owner, kind);
  return droppedAt && { ...member, droppedAt };
}

export function unreleasedAttribute(project: Project, cfg: Cfg, resource: ResourceFacts): UnreleasedMember | undefined {
  const { acquired, home, losses } = resource;
  // With no home, what is lost on some path is told as that.
  if (!home && losses.some(({ isError }) => !isError)) return undefined;
  const flows = flowsFrom(project, cfg, acquired.node, acquired.kind);
  const own = flows.filter(({ holders }) => holders.some(({ name }) => name === home?.name));
  // A function that also releases it has only put it there for a while.
  const lasting = own.length > 0 ? own : flows.filter(({ releasers }) => releasers.size === 0);
  return lasting.map((flow) => judge(project, cfg, resource, flow)).find(Boolean);
}

/** Whether the global that is the resource's home keeps it for good. */
export function isLeftInGlobal(project: Project, cfg: Cfg, { acquired: { node, kind } }: ResourceFacts): boolean {
  const flows = flowsFrom(project, cfg, node, kind).filter(({ holders }) => holders.length > 0);
  return flows.length > 0 && flows.every(({ holders }) => fateOf(project, holders, kind)?.releasers.size === 0);
}
