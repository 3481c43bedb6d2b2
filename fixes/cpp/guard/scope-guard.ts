/** The project's own class that runs a function when its scope is left. */
import { perProject, type Project } from "../../../analysis/api/database";
import { isCall, memberAt, placeIn, type Node } from "../../../analysis/api/ir";
import { isScopeGuardName } from "../../../analysis/api/models";
import { baseName, type ClassOutline } from "../../../analysis/api/syntax";
import { captureByReference } from "../../edit/captures";
import { isCompiledWith } from "../../edit/conditionals";
import { isInBlock, neighbour, type Statement } from "../../edit/statements";
import type { Fix } from "../../fix";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { checkAround } from "../checks";
import { isRelease, keyOf, readsOnly, writtenBy } from "../obligations/places";
import type { ReleaseCall } from "../obligations/release-call";
import type { ResourceObligation } from "../obligations/resource-obligation";
import { Rewrite } from "../rewrite";

/** It has a `std::function`, a constructor that takes one alone, and a destructor that calls it and nothing else. */
function runsItsFunction(project: Project, owner: ClassOutline): boolean {
  const [held, ...others] = owner.fields.filter(({ type }) => baseName(type) === "function");
  const takesFunction = ({ name, parameters: [only, ...rest] }: ClassOutline["prototypes"][number]): boolean =>
    name === owner.name && rest.length === 0 && baseName(only?.type) === "function";
  if (!held || others.length > 0 || !owner.prototypes.some(takesFunction)) return false;
  const destructor = project.symbols.destructor(owner);
  const calls = (destructor && project.cfg(destructor)?.nodes.filter(isCall)) ?? [];
  const callsHeld = ({ instruction: { name, callee } }: (typeof calls)[number]): boolean =>
    name === held.name || (callee.kind === "value" && memberAt(placeIn(callee.value)) === held.name);
  return calls.length === 1 && calls.every(callsHeld);
}

const guardsIn = perProject((project, path: string): ClassOutline[] => {
  const { files } = project;
  if (!files.spells(path, "function")) return [];
  return files.outline
    .get(path)
    .classes.filter((owner) => isScopeGuardName(owner.name) && runsItsFunction(project, owner));
});

/** One that the function can name as it is: at namespace level around it, in no template, and defined in all its builds. */
function scopeGuardFor({ project, layout, cfg: { outline } }: Body): string | undefined {
  const canName = ({ scope, nameSpan: { path, start } }: ClassOutline): boolean => {
    const text = project.files.text.get(path) ?? "";
    const isPlain = !/>\s*(?:class|struct)\s+$/.test(text.slice(Math.max(0, start - 40), start));
    const isAhead =
      path !== layout.path || (start < outline.span.start && isCompiledWith(text, start, outline.span.start));
    return isPlain && isAhead && scope.every((name, at) => outline.scope[at] === name);
  };
  return [...project.files.included.get(layout.path)].flatMap((path) => guardsIn(project, path)).find(canName)?.name;
}

/** The statement is the call alone, and nothing takes its result. */
export function isBareCall({ form, syntax }: Statement, call: Node): boolean {
  return form === "written" && syntax.type === "expression_statement" && syntax.children[0] === call.syntax;
}

/** Nothing runs between the statement and the end of the guard's scope, but a `return` that calls nothing. */
function isLast(body: Body, statement: Statement, scope: Statement): boolean {
  const next = neighbour(statement, 1);
  if (!next)
    return (
      statement.block === scope.block &&
      !body.nodesOf(statement).some(({ instruction }) => instruction.kind === "loopEnd")
    );
  return next.syntax.type === "return_statement" && !body.nodesOf(next).some(isCall);
}

/** One line after the acquisition, in place of all the releases. `after` is a statement after which the handle is surely there. */
export function scopeGuard(obligation: ResourceObligation, after: Statement, name: string, release: ReleaseCall): Fix {
  const { body, holder, endings, fills } = obligation.ownership;
  const { layout } = body;
  const type = scopeGuardFor(body) ?? refuse("the project has no scope guard");
  const changesHolder = (node: Node): boolean =>
    node.index > after.exit.index && !endings.has(node) && writtenBy(node).some((place) => keyOf(place) === holder.key);
  if (fills.size > 1 || body.cfg.nodes.some(changesHolder)) refuse("its variable is given another value");
  if (release.mayThrow) refuse("its release may throw");
  const rewrite = new Rewrite(body);
  const call = `${release.discard}${release.of(holder.text)};`;
  rewrite.after(after, [
    `${type} ${name}{${captureByReference([...holder.variables, ...release.variables])} { ${call} }};`,
  ]);
  let isSame = true;
  for (const node of endings) {
    const statement = body.statementOf(node);
    const isBare = isBareCall(statement, node);
    const isChecked = statement.syntax.type !== "return_statement" && checkAround(body, node);
    const { start, end } = statement.span;
    const isAlone =
      layout.startsLine(start) && layout.endOfLine(end) === end && !statement.hasLabel && !statement.prefix;
    if (!isRelease(node) || !(isBare || isChecked) || !isInBlock(statement) || !isAlone)
      refuse("it is handed on, or its release cannot be taken out");
    if (!readsOnly(body.cfg, node, [...holder.variables, ...release.variables]))
      refuse("its release is the use of another variable");
    rewrite.replace({ start: layout.lineStart(start), end: end + layout.lineEnd.length }, "");
    isSame &&= isBare && isLast(body, statement, after);
  }
  // Otherwise the release comes later than it did, or its status is no longer checked.
  const safety = obligation.isSafe && isSame ? "safe" : "unsafe";
  return { title: `Release ${obligation.object} with a ${type}`, safety, edits: rewrite.edits() };
}
