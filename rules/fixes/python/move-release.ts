/** The fix that moves the function's own release into a `finally` block. */
import { apiOf, isCall } from "../../../analysis/flow/search";
import { spelling } from "../../../analysis/python/tree";
import { fieldOf, type SyntaxNode } from "../../../analysis/syntax/parser";
import { encloses, descendantsOf } from "../../../analysis/syntax/tree";
import type { Edit } from "../../finding";
import { refuse } from "../refusal";
import type { Course } from "./course";
import {
  assignedIn,
  contains,
  following,
  handlersAround,
  isLoop,
  isWithin,
  overlap,
  pathsIn,
  range,
  siblingsOf,
  statementOf,
  statementsAround,
} from "./statements";
import { writeTry } from "./try-block";

const LEAVES = /^(?:return|break|continue)_statement$|^(?:yield|await)$/;

/** The statement and, if it keeps the status in a variable, the check that follows. */
function withCheck(course: Course, statement: SyntaxNode): SyntaxNode[] {
  const [next] = following(statement);
  const assigned = course.assignedIn([statement]);
  const isCheck =
    next &&
    statement.children[0]?.type === "assignment" &&
    overlap(assigned, course.pathsIn([next])) &&
    course.assignedIn([next]).size === 0;
  return isCheck ? [statement, next] : [statement];
}

/** Whether the statements make no call but those wanted, and the checks and messages that go with them. */
function doesNothingElse(
  { context: { graph } }: Course,
  statements: readonly SyntaxNode[],
  isWanted: Course["debt"]["isPaidBy"],
): boolean {
  const calls = graph.nodes.filter(isCall).filter(({ syntax }) => isWithin(statements, syntax));
  const isPartOfCheck = (node: (typeof calls)[number]): boolean => {
    const { callee } = node.instruction;
    return (
      (graph.notes.inlined.has(node) && !apiOf(node)) ||
      (callee.kind === "unknown" && callee.isCheck === true) ||
      statementOf(node.syntax).type === "raise_statement"
    );
  };
  const statuses = assignedIn(graph.syntax, statements);
  const isOnFailure = (raise: SyntaxNode): boolean => {
    const condition = fieldOf(statementsAround(raise)[1], "condition");
    if (!condition || !isWithin(statements, condition)) return false;
    return (
      overlap(statuses, pathsIn(graph.syntax, [condition])) ||
      calls.some((node) => isWanted(node) && encloses(condition, node.syntax))
    );
  };
  const raises = statements.flatMap(descendantsOf).filter(({ type }) => type === "raise_statement");
  if (!raises.every(isOnFailure)) return false;
  return (
    !contains(statements, LEAVES) &&
    calls.some(isWanted) &&
    calls.every((node) => isWanted(node) || isPartOfCheck(node))
  );
}

/** The releases after this one, of what was acquired later. They must stay inside, to be protected in their turn. */
function laterReleases(course: Course, last: SyntaxNode): SyntaxNode[] {
  const { facts } = course.context;
  const younger = facts.resources.filter(
    ({ acquired }) => (acquired.node.syntax?.first ?? 0) > course.debt.statement.last,
  );
  const isWanted: Course["debt"]["isPaidBy"] = (node) =>
    younger.some(({ settledAt }) => settledAt.has(node)) && !apiOf(node)?.isTeardown;
  const [next] = following(last);
  const statements = next ? withCheck(course, next) : [];
  const isRelease =
    doesNothingElse(course, statements, isWanted) && !course.pathsIn(statements).has(course.debt.holder);
  return isRelease && !course.debt.isAmbient
    ? [...statements, ...laterReleases(course, statements.at(-1) as SyntaxNode)]
    : [];
}

/** A release that only repeats the last one before a `raise` or a `return`, which the `finally` block makes needless. */
function isRepetition(
  course: Course,
  statement: SyntaxNode,
  region: readonly SyntaxNode[],
  release: readonly SyntaxNode[],
): boolean {
  const { context, source, debt } = course;
  const [exit] = following(statement);
  const inner = statementsAround(statement).filter((outer) => outer !== statement && isWithin(region, outer));
  const isAlike =
    release.length === 1 && spelling(source.syntax, statement) === spelling(source.syntax, release[0] as SyntaxNode);
  const mayNeedItGone = context.graph.nodes.some(
    (node) =>
      isCall(node) &&
      exit &&
      encloses(exit, node.syntax) &&
      (apiOf(node) ?? node.instruction.callee.kind === "project") &&
      exit.type !== "raise_statement",
  );
  return (
    isAlike &&
    statement.type === "expression_statement" &&
    /^(?:raise|return)_statement$/.test(exit?.type ?? "") &&
    !mayNeedItGone &&
    !course.pathsIn([exit as SyntaxNode]).has(debt.holder) &&
    inner.every(({ type }) => type !== "try_statement" && type !== "with_statement") &&
    !source.text.slice(source.spanOf(statement).start, source.endOf(statement)).includes("#")
  );
}

/** Whether the `if` around the release is true exactly where the resource was acquired. */
function isGuardedAlike(course: Course, release: SyntaxNode, top: SyntaxNode): boolean {
  const { source, debt, context } = course;
  const condition = fieldOf(release, "condition");
  if (
    release.type !== "if_statement" ||
    !condition ||
    fieldOf(release, "alternative") ||
    contains([condition], /^call$/)
  )
    return false;
  const opening = debt.statement.parent === fieldOf(top, "consequence") ? fieldOf(top, "condition") : undefined;
  const names = course.pathsIn([condition]);
  if (opening && spelling(source.syntax, opening) === spelling(source.syntax, condition))
    return !overlap(names, course.assignedIn([top]));
  // A flag, or the handle itself, that is false until the acquisition sets it.
  const [name, other] = names;
  const isPreset = ({ children: [assignment] }: SyntaxNode): boolean =>
    assignment?.type === "assignment" &&
    /(?:^|=)(?:None|False)$/.test(spelling(source.syntax, assignment)) &&
    course.assignedIn([assignment]).has(name ?? "");
  const writers = descendantsOf(context.graph.body).filter(
    (node) =>
      node.type === "expression_statement" && node.last < release.first && course.assignedIn([node]).has(name ?? ""),
  );
  const [preset, ...setters] = writers;
  return (
    other === undefined &&
    preset?.parent === top.parent &&
    preset !== undefined &&
    isPreset(preset) &&
    setters.length > 0 &&
    setters.every(({ parent }) => parent === debt.statement.parent)
  );
}

/** For the elements of a list: the statement that makes it empty, which the loop that releases it stands beside. */
function listCreation(course: Course, loop: SyntaxNode): SyntaxNode {
  const { source, debt } = course;
  const names = course.pathsIn([fieldOf(loop, "right") ?? fieldOf(loop, "condition") ?? loop]);
  const creation = siblingsOf(loop).findLast(
    (one) => one.last < debt.statement.first && overlap(names, course.assignedIn([one])),
  );
  const isEmpty = creation && /^\w+(?::.*)?=(?:\[\]|\{\}|list\(\))$/.test(spelling(source.syntax, creation));
  return isEmpty && !names.has("range") ? creation : refuse("the list does not start empty here");
}

export function moveRelease(course: Course): Edit {
  const { context, debt, settlers, source } = course;
  if (debt.outlivesOnPurpose) refuse("it is meant to outlive the function");
  const top = course.outermostWith(settlers.map(({ syntax }) => syntax));
  const last = following(top).findLast((statement) => course.isSettledIn([statement])) ?? refuse("nothing releases it");
  const release = withCheck(course, last);
  if (!doesNothingElse(course, release, (node) => debt.isPaidBy(node))) refuse("the release is mixed with other work");
  const isOfList = isLoop(last);
  if (course.statesAt(release.at(-1) as SyntaxNode, "exit").some((state) => debt.isOwed(state)) && !isOfList)
    refuse("the release is skipped on some paths");
  if (!isOfList && top !== debt.statement && !isGuardedAlike(course, last, top))
    refuse("it is acquired only sometimes");

  const before = isOfList ? listCreation(course, last) : top === debt.statement ? course.lastCheck : top;
  if (!before || (!isOfList && course.isLeftIn(range(top, before))))
    return refuse("it is lost before the block can begin");
  const inside = following(before).filter(({ first }) => first < last.first);
  const region = [...inside, ...laterReleases(course, release.at(-1) as SyntaxNode)];
  const isLostInside =
    course.isLeftIn(inside) ||
    debt.losses.some(({ steps }) => steps.some(({ node }) => isWithin(inside, node?.syntax)));
  const isRepeated =
    !isOfList && top !== debt.statement && course.statesAt(debt.statement).some((state) => debt.isOwed(state));
  if (!isLostInside || isRepeated) refuse("it is lost elsewhere");
  if (isOfList && contains([debt.statement], /_comprehension$/)) refuse("the list does not exist until it is whole");
  const others = settlers.filter(({ syntax }) => !isWithin(release, syntax));
  const dropped = [...new Set(others.map(({ syntax }) => statementOf(syntax)))];
  if (!dropped.every((statement) => isRepetition(course, statement, inside, release)))
    refuse("it is also settled in another way");

  const assigned = course.assignedIn(release);
  const needed = new Set([...course.pathsIn(release)].filter((path) => !assigned.has(path)));
  course.requireStable(
    new Set([...needed, debt.holder].filter((path) => !isOfList || path !== debt.holder)),
    region.filter((one) => !dropped.includes(one)),
  );
  if (assigned.size > 0 && contains(inside, /^(?:break|continue)_statement$/) && !isOfList)
    refuse("a later round may read the status");
  const borrowed = context.facts.resources.filter(
    ({ acquired }) =>
      !debt.nodes.includes(acquired.node) && acquired.symbol !== debt.holder && needed.has(acquired.symbol),
  );
  if (
    borrowed.some(({ settledAt }) =>
      [...settledAt].some(({ syntax }) => isWithin(region, syntax) || (!isOfList && isWithin(release, syntax))),
    )
  )
    refuse("the release needs what is released before it");
  // A handler that assigns the status anew does not read this one.
  const renewed = course.assignedIn(handlersAround(last));
  course.requireRoom(region, [
    debt.holder,
    ...[...assigned].filter((name) => !renewed.has(name)),
    ...(isOfList ? course.assignedIn([before]) : []),
  ]);
  return writeTry(source, { region, clause: "finally:", cleanup: { moved: release }, dropped });
}
