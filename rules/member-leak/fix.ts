/** The line that the destructor, or a C struct's destroy function, is missing. */
import { isHostMemory } from "../../analysis/catalog/lookup";
import type { Project } from "../../analysis/project/project";
import type { FunctionOutline } from "../../analysis/syntax/outline-types";
import { Unreadable } from "../../analysis/syntax/unreadable";
import type { Edit, Fix } from "../finding";
import { Body, layoutOf } from "../fixes/body";
import { Course } from "../fixes/debts/course";
import { sweepOf } from "../fixes/debts/elements";
import { holdersOf } from "../fixes/debts/holder";
import { endsOthers } from "../fixes/debts/places";
import { memberAt } from "../../analysis/flow/search";
import { chooseRelease } from "../fixes/debts/choose-release";
import { isDeclaredIn } from "../fixes/debts/new-release";
import { quietly, type ReleaseCall } from "../fixes/debts/release-call";
import { firstAccepted, refuse, unlessRefused } from "../fixes/refusal";
import type { Layout } from "../fixes/text/layout";
import type { Forgotten } from "../leaks";
import type { RuleContext } from "../rule";
import { initializeMember, requireSoleOwner } from "./members";
import { addAfterLastUse, addDestructor, addToTeardown } from "./teardown";

export function releaseInTeardown(context: RuleContext, forgotten: Forgotten): Fix[] {
  const { acquired } = forgotten.resource;
  const fix = unlessRefused(() => {
    const body = new Body(context);
    if (acquired.call.via === "subject") refuse("nothing tells whether it was acquired");
    if (endsOthers(acquired.kind)) refuse("it has to outlive all that was made in it");
    const holders = holdersOf(body, acquired);
    return firstAccepted(holders, (holder) => fixFor(new Course(body, forgotten.resource, holder, false), forgotten));
  });
  return fix ? [fix] : [];
}

function fixFor(course: Course, { owner, field, teardown }: Forgotten): Fix {
  const { body, holder, acquired } = course;
  const { project } = body;
  const place = holder.isElement ? holder.container?.place : holder.place;
  if (place?.kind !== "field" || place.name !== field) return refuse("the field holds it only indirectly");
  const isMember = memberAt(place) !== undefined && (!teardown || teardown.name.startsWith("~"));
  if (isMember) requireSoleOwner(project, owner, field, teardown);
  else if (holder.isElement) refuse("the length of its array is unknown");

  const path = teardown?.span.path ?? owner.body.path;
  const layout = layoutOf(project, path);
  const other = teardown && bodyOf(project, teardown);
  const release = chooseRelease(course, (call) => {
    if (call.variables.some(({ role }) => role !== "this" || !isMember)) refuse("its release needs a local variable");
    if (path !== body.layout.path && !isCallableIn(project, path, call)) refuse("its release is not declared there");
  });
  const initialization = isMember ? initializeMember(course, owner, field) : { edits: [], mayBeNull: true };
  const sweep = holder.isElement ? sweepOf(course) : undefined;
  const isHidden = other?.locals.some(({ name }) => name === field) ?? false;
  const handle =
    sweep?.element ?? (isMember ? (isHidden ? `this->${field}` : field) : fieldIn(other, owner.name, field));
  const mayBeNull = sweep ? sweep.mayHoldNull || body.graph.role !== "constructor" : initialization.mayBeNull;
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

function bodyOf(project: Project, outline: FunctionOutline): Body {
  try {
    return new Body({ project, facts: project.examine(outline)[0] ?? refuse("the destructor cannot be read") });
  } catch (error) {
    if (error instanceof Unreadable) refuse("the destructor cannot be read");
    throw error;
  }
}

/** As the destroy function reaches it. */
function fieldIn(teardown: Body | undefined, struct: string, field: string): string {
  const { graph, project, layout } = teardown ?? refuse("there is no destroy function");
  const takers = graph.outline.parameters.filter(
    ({ type }) =>
      project.symbols.resolve(type, { path: layout.path, scope: graph.outline.scope }).outline?.name === struct,
  );
  const [parameter] = takers;
  const access =
    parameter && new RegExp(`(?<![\\w*])${parameter.name}(?:->|\\.)`).exec(teardown?.textAt(graph.outline.body) ?? "");
  return access && takers.length === 1 ? access[0] + field : refuse("the destroy function's struct has no plain name");
}

function isCallableIn(project: Project, path: string, { row, isPlain, of }: ReleaseCall): boolean {
  return row !== undefined && isPlain && of("").startsWith(row.name) && isDeclaredIn(project, path, row.name);
}
