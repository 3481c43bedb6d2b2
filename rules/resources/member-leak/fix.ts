/** The line that the destructor, or a C struct's destroy function, is missing; or an owner, in place of a destructor. */
import type { Forgotten, Project, RuleContext } from "../../../analysis/api/database";
import { memberAt } from "../../../analysis/api/ir";
import { isHostMemory } from "../../../analysis/api/models";
import { Body, bodyOf, layoutOf } from "../../../fixes/cpp/body";
import { ownMembers } from "../../../fixes/cpp/member/owner";
import { chooseRelease } from "../../../fixes/cpp/obligations/choose-release";
import { sweepOf } from "../../../fixes/cpp/obligations/elements";
import { holdersOf } from "../../../fixes/cpp/obligations/holder";
import { isDeclaredIn } from "../../../fixes/cpp/obligations/new-release";
import { OwnershipRange } from "../../../fixes/cpp/obligations/ownership-range";
import { endsOthers } from "../../../fixes/cpp/obligations/places";
import { quietly, type ReleaseCall } from "../../../fixes/cpp/obligations/release-call";
import type { Layout } from "../../../fixes/edit/layout";
import type { Edit, Fix } from "../../../fixes/fix";
import { firstAccepted, refuse, unlessRefused } from "../../../fixes/refusal";
import { initializeMember, requireSoleOwner } from "./members";
import { addAfterLastUse, addDestructor, addToTeardown } from "./teardown";

export function releaseInTeardown(context: RuleContext, forgotten: Forgotten): Fix[] {
  const { acquired } = forgotten.resource;
  const fix = unlessRefused(() => {
    const body = new Body(context);
    if (acquired.call.via === "subject") refuse("nothing tells whether it was acquired");
    if (endsOthers(acquired.kind)) refuse("it has to outlive all that was made in it");
    const holders = holdersOf(body, acquired);
    return firstAccepted(holders, (holder) =>
      fixFor(new OwnershipRange(body, forgotten.resource, holder, false), forgotten),
    );
  });
  // Where there is a destructor, one more line of it is all that is missing.
  const isOwnField = forgotten.owner === context.facts.cfg.owner && forgotten.field === acquired.symbol;
  const owner =
    isOwnField && !forgotten.teardown ? unlessRefused(() => ownMembers(new Body(context), [acquired])) : undefined;
  return [owner, fix].filter((one) => one !== undefined);
}

function fixFor(ownership: OwnershipRange, { owner, field, teardown }: Forgotten): Fix {
  const { body, holder, acquired } = ownership;
  const { project } = body;
  const place = holder.isElement ? holder.container?.place : holder.place;
  if (place?.kind !== "field" || place.name !== field) return refuse("the field holds it only indirectly");
  const isMember = memberAt(place) !== undefined && (!teardown || teardown.name.startsWith("~"));
  if (isMember) requireSoleOwner(project, owner, field, teardown);
  else if (holder.isElement) refuse("the length of its array is unknown");

  const path = teardown?.span.path ?? owner.body.path;
  const layout = layoutOf(project, path);
  const other = teardown && bodyOf(project, teardown);
  const release = chooseRelease(ownership, (call) => {
    if (call.variables.some(({ role }) => role !== "this" || !isMember)) refuse("its release needs a local variable");
    if (path !== body.layout.path && !isCallableIn(project, path, call)) refuse("its release is not declared there");
  });
  const initialization = isMember ? initializeMember(ownership, owner, field) : { edits: [], mayBeNull: true };
  const sweep = holder.isElement ? sweepOf(ownership) : undefined;
  const isHidden = other?.locals.some(({ name }) => name === field) ?? false;
  const handle =
    sweep?.element ?? (isMember ? (isHidden ? `this->${field}` : field) : fieldIn(other, owner.name, field));
  const mayBeNull = sweep ? sweep.mayHoldNull || body.cfg.role !== "constructor" : initialization.mayBeNull;
  if (mayBeNull && (acquired.call.handle ?? acquired.kind).representation === "struct")
    refuse("nothing tells whether it was acquired");
  const guarded = linesFor(layout, release, handle, mayBeNull);
  const lines = sweep ? layout.controlled(sweep.head, guarded) : guarded;
  let edits: Edit[];
  if (!other) edits = addDestructor(layout, owner, lines);
  else if (teardown?.mentions.has(field)) edits = addAfterLastUse(other, lines, field);
  else edits = addToTeardown(other, lines, isMember && isHostMemory(acquired.kind));
  return {
    title: `Release \`${field}\` in ${teardown ? teardown.name : "a new destructor"}`,
    // The code has never released it, so something may still use it afterwards.
    safety: "unsafe",
    edits: [...initialization.edits, ...edits],
  };
}

function linesFor(layout: Layout, release: ReleaseCall, handle: string, mayBeNull: boolean): string[] {
  const lines = quietly({ layout }, release, handle);
  return mayBeNull && !release.isNullSafe ? layout.controlled(`if (${handle})`, lines) : lines;
}

/** As the destroy function reaches it. */
function fieldIn(teardown: Body | undefined, struct: string, field: string): string {
  const { cfg, project, layout } = teardown ?? refuse("there is no destroy function");
  const takers = cfg.outline.parameters.filter(
    ({ type }) =>
      project.symbols.resolve(type, { path: layout.path, scope: cfg.outline.scope }).outline?.name === struct,
  );
  const [parameter] = takers;
  const access =
    parameter && new RegExp(`(?<![\\w*])${parameter.name}(?:->|\\.)`).exec(teardown?.textAt(cfg.outline.body) ?? "");
  return access && takers.length === 1 ? access[0] + field : refuse("the destroy function's struct has no plain name");
}

function isCallableIn(project: Project, path: string, { row, isPlain, of }: ReleaseCall): boolean {
  return row !== undefined && isPlain && of("").startsWith(row.name) && isDeclaredIn(project, path, row.name);
}
