/**
 * Gives a local handle to a `std::unique_ptr`, which lets go wherever the code releases the handle or hands it on.
 * Letting go too early only leaves the code as it was, so the guard fires just where the handle was lost.
 */
import { isRepetition } from "../../../analysis/flow/search";
import type { Node, Variable } from "../../../analysis/flow/graph";
import type { Edit, Fix } from "../../finding";
import type { Body } from "../body";
import { isEvaluatedOnce } from "../checks";
import { FOREIGN, OWNED, UNSET } from "../debts/contents";
import { localAt } from "../debts/holder";
import { requireInSight, requireUnchanged } from "../debts/phrase";
import { isRelease, keyOf, writtenBy } from "../debts/places";
import { chooseRelease } from "../debts/choose-release";
import type { ResourceDebt } from "../debts/resource-debt";
import type { Exit } from "../exits";
import { refuse } from "../refusal";
import { Rewrite } from "../rewrite";
import { covers, isInBlock, neighbour, type Statement } from "../statements";
import { encloses } from "../../../analysis/syntax/tree";
import { nestingOver } from "../text/conditionals";
import { includeStandard } from "../text/includes";
import type { Names } from "../text/names";
import { writtenSpan } from "../text/written";
import { guardType, type GuardType } from "./deleter";
import type { Deleters } from "./deleters";
import { requireRoomForGuard } from "./host-only";

/** How many statements may test the status between an acquisition and its guard. */
const MAX_TESTS = 2;

interface Arming {
  readonly statement: Statement;
  /** The acquisition may have failed or been skipped, which leaves null. */
  readonly contents: number;
}

function guardedVariable({
  course: { body, holder, acquired, moves, endings, fills },
  overwrites,
}: ResourceDebt): Variable {
  const variable = localAt(body, holder.place);
  if (!variable || variable.type?.isReference || variable.type?.isArray) refuse("no local variable holds it");
  if (acquired.call.via === "subject") refuse("it has no handle of its own");
  const guardOfIt = new RegExp(`[gG]uard\\d*(?:\\.reset)?\\(\\s*&?${variable.name}\\b`);
  const scopeEnd = body.syntax.token(body.scopeOf(variable).last).outer.end;
  if (guardOfIt.test(body.layout.text.slice(acquired.node.span.end, scopeEnd))) refuse("it has a guard already");
  if (
    overwrites.some(
      (node) =>
        !covers(body.statementOf(holder.fill), node) &&
        node.syntax?.parent !== variable.declaration &&
        node.instruction.kind !== "create",
    )
  )
    refuse("its variable is given another value");
  for (const { instruction } of endings) {
    if (instruction.kind === "call" && instruction.role === "destructor")
      refuse("a destructor releases it on some path");
  }
  const copies = [...endings].filter(({ instruction }) => instruction.kind === "assign");
  if ([...body.after(copies, (node) => fills.has(node))].some((node) => endings.has(node) && isRelease(node)))
    refuse("a copy of it is released later, so the guard would let go too early");
  const outlivesContext = moves.some(
    ({ before, after }) => after.isTornDown && !before.isTornDown && after.held().length > 0,
  );
  if (outlivesContext && acquired.kind.representation !== "memory") refuse("its context ends before the guard would");
  return variable;
}

/** The statement after which the handle is surely there, or surely either there or null. */
function armingOf(debt: ResourceDebt, fill: Node, exits: readonly Exit[]): Arming {
  const { body } = debt.course;
  const first = body.statementOf(fill);
  const isInside = (statement: Statement): boolean =>
    exits.some(({ node, kind }) => kind !== "overwrite" && kind !== "end" && covers(statement, node));
  if (/^(?:for|while|do|switch|return)_/.test(first.syntax.type) && first.form === "written")
    refuse("it is acquired in a statement's head");
  if (isInside(first)) refuse("it is lost in the statement that acquires it");
  let statement: Statement | undefined = first;
  for (let tests = 0; statement && tests <= MAX_TESTS; tests++, statement = neighbour(statement, 1)) {
    const isTest =
      statement.form === "macro" ||
      statement.syntax.type === "if_statement" ||
      statement.syntax.type === "expression_statement";
    if (statement !== first && (!isTest || statement.hasLabel || statement.form === "opaque" || isInside(statement)))
      break;
    if (debt.contentsAt([statement.exit]) === OWNED) return { statement, contents: OWNED };
  }
  const contents = debt.contentsAt([first.exit]);
  return contents & FOREIGN
    ? refuse("after a failure it holds something that is not its own")
    : { statement: first, contents };
}

/** Whether the guard can be declared with the handle: nothing that concerns the handle lies outside that block. */
function isConfined(
  { course: { body, endings } }: ResourceDebt,
  variable: Variable,
  fill: Node,
  { statement }: Arming,
): boolean {
  const { block } = statement;
  if (block.type !== "compound_statement" || body.isJumpedOver(statement)) return false;
  if (block === variable.declaration?.parent) return true;
  const scope = body.scopeOf(variable);
  const since = body.statementOf(fill).syntax.first;
  const isOutside = (at: number): boolean =>
    (at < since || at > block.last) && at > (variable.declaration?.last ?? 0) && at <= scope.last;
  return (
    !body.syntax.tokens.some(({ text }, at) => text === variable.name && isOutside(at)) &&
    [...endings].every(({ syntax }) => syntax && encloses(block, syntax))
  );
}

function letGo(debt: ResourceDebt, rewrite: Rewrite, name: string, type: GuardType, after: Statement): void {
  const { course } = debt;
  const { body } = course;
  const scope = { entry: after.exit, exit: after.siblings.at(-1)?.exit ?? after.exit };
  // After one ending on every path to it, a second finds the guard empty.
  const armed = body.after(course.fills, (node) => course.endings.has(node));
  const endings = [...course.endings].filter((node) => covers(scope, node) && armed.has(node));
  if (endings.some(({ instruction }) => instruction.kind === "loopEnd"))
    refuse("a loop releases it under another name");
  for (const statement of new Set(endings.map((node) => body.statementOf(node)))) {
    const nodes = endings.filter((node) => body.around(node) === statement);
    const [node] = nodes as [Node];
    const { instruction } = node;
    const handle =
      instruction.kind === "call" && isRelease(node)
        ? instruction.arguments.find((value) => course.isHolder(value))
        : undefined;
    const syntax = handle?.kind === "read" && nodes.length === 1 && !type.isByAddress ? handle.syntax : undefined;
    const isSameValue = !(debt.contentsAt([statement.entry]) & (FOREIGN | UNSET));
    const isNamedOnce =
      body.writtenTokens.filter(
        ({ text, start }) => text === course.holder.text && start >= node.span.start && start < node.span.end,
      ).length === 1;
    const span = writtenSpan(body.syntax, body.layout.text, syntax);
    const isReplaceable = span && isSameValue && isNamedOnce && isEvaluatedOnce(body, syntax);
    if (isReplaceable && !type.lambda && statement.form === "written" && statement.syntax.children[0] === node.syntax)
      rewrite.replace(statement.span, `${name}.reset();`);
    else if (isReplaceable && (type.element !== "void" || syntax?.parent?.type === "argument_list"))
      rewrite.replace(span, `${name}.release()`);
    else if (isHandedOnLast(debt, statement, nodes)) rewrite.after(statement, [`${name}.release();`]);
    else if (/^(?:for|while|do)_/.test(statement.syntax.type) && statement.form === "written")
      refuse("a loop's head releases it");
    else rewrite.before(statement, [`${name}.release();`]);
  }
}

/** A plain store, or a call that has either taken the handle and returned, or failed and not taken it. */
function isHandedOnLast(debt: ResourceDebt, statement: Statement, nodes: readonly Node[]): boolean {
  if (statement.form === "written" && !/^(?:expression_statement|declaration)$/.test(statement.syntax.type))
    return false;
  if (nodes.some(isRelease)) return false;
  const { body } = debt.course;
  const leaves = (node: Node): boolean => /^(?:return|goto|throw|call)$/.test(node.instruction.kind);
  if (nodes.every(({ instruction }) => instruction.kind === "assign"))
    return !body.nodesOf(statement).some((node) => node.index > (nodes[0]?.index ?? 0) && leaves(node));
  const isKnown = nodes.every(
    ({ instruction }) => instruction.kind === "call" && instruction.callee.kind === "project",
  );
  const isKept = debt.moves.every(
    ({ from, after }) =>
      !nodes.includes(from) || [...after.resources.values()].every(({ status }) => status !== "released"),
  );
  const leaving = debt.moves.filter(
    ({ from, to }) => covers(statement, from) && from !== statement.exit && !covers(statement, to),
  );
  return isKnown && isKept && leaving.length > 0 && leaving.every(({ after }) => debt.isOwed(after));
}

/** A jump back over the guard's declaration would run its deleter while the variable lives on. */
function requireNoJumpBack(body: Body, variable: Variable, after: Statement): void {
  const declared = body.declarationOf(variable)?.entry.index ?? 0;
  const isBack = ({ instruction, next, index }: Node): boolean =>
    instruction.kind === "goto" &&
    next !== undefined &&
    index > after.exit.index &&
    next.index > declared &&
    next.index < after.exit.index;
  if (body.graph.nodes.some(isBack)) refuse("a jump leads back over the guard");
}

/** Where a guard is declared, and where it gets the handle. */
interface Site {
  readonly after: Statement;
  readonly armings: readonly Arming[];
  /** Otherwise it is declared empty, beside the variable, and reset after each acquisition. */
  readonly isArmedAtOnce: boolean;
}

function siteOf(debt: ResourceDebt, variable: Variable, exits: readonly Exit[], deleters: Deleters): Site {
  const { body, fills: all, endings } = debt.course;
  const fills = [...all].filter((fill) => !isRepetition(body.graph, fill));
  const each = fills.map((fill) => armingOf(debt, fill, exits));
  // A retry lies inside the test of the first try, whose arming then serves for both.
  const armings = each.filter(
    (own, at) => !each.some((other, index) => index < at && covers(other.statement, own.statement.entry)),
  );
  const afterArming = body.after(
    armings.map(({ statement }) => statement.exit),
    (node) => all.has(node),
  );
  if (armings.some(({ statement }) => afterArming.has(statement.exit)) && armings.length > 1)
    refuse("the guard would be given the same handle twice, and release it");
  const [fill, arming] = [fills[0] as Node, armings[0] as Arming];
  const isArmedAtOnce = armings.length === 1 && isConfined(debt, variable, fill, arming);
  const anchor = isArmedAtOnce ? arming.statement : body.declarationOf(variable);
  if (!anchor || !isInBlock(anchor) || anchor.form === "opaque" || body.isJumpedOver(anchor))
    refuse("a jump would cross the guard");
  if (!isArmedAtOnce && debt.overwrites.some((node) => all.has(node) && !covers(anchor, node)))
    refuse("it is acquired again while it is held");
  const { depth } = nestingOver(body.layout.text, anchor.span.end, Math.max(anchor.span.end, fill.span.start));
  if (depth > 0 && !debt.isAcquiredInEveryBranch()) refuse("it is acquired under an #if");
  const scope = body.scopeOf(variable);
  const isBeyondBranch = ({ syntax }: Node): boolean =>
    syntax !== undefined && syntax.first > anchor.block.last && encloses(scope, syntax);
  if ([...endings].some(isBeyondBranch)) refuse("it is released outside the #if that declares it");
  const after = deleters.past(anchor);
  requireNoJumpBack(body, variable, after);
  return { after, armings, isArmedAtOnce };
}

/** With the project's own owner type first, if it has one. */
export function guards(debt: ResourceDebt, exits: readonly Exit[], names: Names, deleters: Deleters): Fix[] {
  const { course } = debt;
  const { body } = course;
  requireRoomForGuard(body, exits);
  const variable = guardedVariable(debt);
  if (exits.length === 0) refuse("no exit loses it under this name");
  const { after, armings, isArmedAtOnce } = siteOf(debt, variable, exits, deleters);
  const release = chooseRelease(course, ({ variables }) => {
    requireInSight(body, variables, { statement: after, side: "after" });
    requireUnchanged(body, variables, course.acquired.node);
  });
  const type = guardType(course, variable, release);
  const isReassigned = (node: Node): boolean =>
    !course.fills.has(node) &&
    node.instruction.kind === "assign" &&
    writtenBy(node).some((place) => keyOf(place) === course.holder.key) &&
    debt.moves.some(({ from, before }) => from === node && debt.isOwed(before));
  if (type.isByAddress && (armings.some(({ contents }) => contents !== OWNED) || body.graph.nodes.some(isReassigned)))
    refuse("the guard could not tell whether there is a handle");

  const name = names.take(names.extend(variable.name, "guard"));
  const handle = `${type.isByAddress ? "&" : ""}${variable.name}`;
  const fixWith = (owner: string, declare: () => { line: string; edits: readonly Edit[] }): Fix => {
    const rewrite = new Rewrite(body);
    if (armings.some(({ contents }) => contents & UNSET)) debt.initialize(rewrite, after);
    letGo(debt, rewrite, name, type, after);
    const { line, edits } = declare();
    rewrite.after(after, [line]);
    for (const { statement } of isArmedAtOnce ? [] : armings)
      rewrite.after(statement.entry.index < after.entry.index ? after : statement, [`${name}.reset(${handle});`]);
    const safety = debt.isSafe ? "safe" : "unsafe";
    return { title: `Guard ${debt.object} with a ${owner}`, safety, edits: [...edits, ...rewrite.edits()] };
  };
  const withoutDeleter = (owner: string): string => `${owner} ${name}${isArmedAtOnce ? `(${handle})` : ""};`;
  const standard = fixWith("std::unique_ptr", () => {
    const include = includeStandard(body.project, body.layout, "memory", body.graph.outline.span.start);
    if (!type.lambda) return { line: withoutDeleter(`${body.std}::unique_ptr<${type.element}>`), edits: include };
    const deleter = deleters.after(after, type);
    const values = `${isArmedAtOnce ? handle : "nullptr"}, ${deleter.name}`;
    const line = `${body.std}::unique_ptr<${type.element}, decltype(${deleter.name})> ${name}(${values});`;
    return { line, edits: [...include, ...deleter.edits] };
  });
  const { owner } = type;
  return owner
    ? [fixWith(owner.replace(/<.*/, ""), () => ({ line: withoutDeleter(owner), edits: [] })), standard]
    : [standard];
}
