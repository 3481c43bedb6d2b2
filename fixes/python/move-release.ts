/** The fix that moves the function's own release into a `finally` block. */
import { apiOf, isCall } from "../../analysis/api/ir";
import { spelling } from "../../analysis/api/python";
import { descendantsOf, encloses, fieldOf, type SyntaxNode } from "../../analysis/api/syntax";
import type { Edit } from "../fix";
import { refuse } from "../refusal";
import type { OwnershipRange } from "./ownership-range";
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
function withCheck(ownership: OwnershipRange, statement: SyntaxNode): SyntaxNode[] {
  const [next] = following(statement);
  const assigned = ownership.assignedIn([statement]);
  const isCheck =
    next &&
    statement.children[0]?.type === "assignment" &&
    overlap(assigned, ownership.pathsIn([next])) &&
    ownership.assignedIn([next]).size === 0;
  return isCheck ? [statement, next] : [statement];
}

/** Whether the statements make no call but those wanted, and the checks and messages that go with them. */
function doesNothingElse(
  { context: { cfg } }: OwnershipRange,
  statements: readonly SyntaxNode[],
  isWanted: OwnershipRange["obligation"]["isDischargedBy"],
): boolean {
  const calls = cfg.nodes.filter(isCall).filter(({ syntax }) => isWithin(statements, syntax));
  const isPartOfCheck = (node: (typeof calls)[number]): boolean => {
    const { callee } = node.instruction;
    return (
      (cfg.notes.inlined.has(node) && !apiOf(node)) ||
      (callee.kind === "unknown" && callee.isCheck === true) ||
      statementOf(node.syntax).type === "raise_statement"
    );
  };
  const statuses = assignedIn(cfg.syntax, statements);
  const isOnFailure = (raise: SyntaxNode): boolean => {
    const condition = fieldOf(statementsAround(raise)[1], "condition");
    if (!condition || !isWithin(statements, condition)) return false;
    return (
      overlap(statuses, pathsIn(cfg.syntax, [condition])) ||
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
function laterReleases(ownership: OwnershipRange, last: SyntaxNode): SyntaxNode[] {
  const { facts } = ownership.context;
  const younger = facts.resources.filter(
    ({ acquired }) => (acquired.node.syntax?.first ?? 0) > ownership.obligation.statement.last,
  );
  const isWanted: OwnershipRange["obligation"]["isDischargedBy"] = (node) =>
    younger.some(({ settledAt }) => settledAt.has(node)) && !apiOf(node)?.isTeardown;
  const [next] = following(last);
  const statements = next ? withCheck(ownership, next) : [];
  const isRelease =
    doesNothingElse(ownership, statements, isWanted) && !ownership.pathsIn(statements).has(ownership.obligation.holder);
  return isRelease && !ownership.obligation.isAmbient
    ? [...statements, ...laterReleases(ownership, statements.at(-1) as SyntaxNode)]
    : [];
}

/** A release that only repeats the last one before a `raise` or a `return`, which the `finally` block makes needless. */
function isRepetition(
  ownership: OwnershipRange,
  statement: SyntaxNode,
  region: readonly SyntaxNode[],
  release: readonly SyntaxNode[],
): boolean {
  const { context, source, obligation } = ownership;
  const [exit] = following(statement);
  const inner = statementsAround(statement).filter((outer) => outer !== statement && isWithin(region, outer));
  const isAlike =
    release.length === 1 && spelling(source.syntax, statement) === spelling(source.syntax, release[0] as SyntaxNode);
  const mayNeedItGone = context.cfg.nodes.some(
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
    !ownership.pathsIn([exit as SyntaxNode]).has(obligation.holder) &&
    inner.every(({ type }) => type !== "try_statement" && type !== "with_statement") &&
    !source.text.slice(source.spanOf(statement).start, source.endOf(statement)).includes("#")
  );
}

/** Whether the `if` around the release is true exactly where the resource was acquired. */
function isGuardedAlike(ownership: OwnershipRange, release: SyntaxNode, top: SyntaxNode): boolean {
  const { source, obligation, context } = ownership;
  const condition = fieldOf(release, "condition");
  if (
    release.type !== "if_statement" ||
    !condition ||
    fieldOf(release, "alternative") ||
    contains([condition], /^call$/)
  )
    return false;
  const opening = obligation.statement.parent === fieldOf(top, "consequence") ? fieldOf(top, "condition") : undefined;
  const names = ownership.pathsIn([condition]);
  if (opening && spelling(source.syntax, opening) === spelling(source.syntax, condition))
    return !overlap(names, ownership.assignedIn([top]));
  // A flag, or the handle itself, that is false until the acquisition sets it.
  const [name, other] = names;
  const isPreset = ({ children: [assignment] }: SyntaxNode): boolean =>
    assignment?.type === "assignment" &&
    /(?:^|=)(?:None|False)$/.test(spelling(source.syntax, assignment)) &&
    ownership.assignedIn([assignment]).has(name ?? "");
  const writers = descendantsOf(context.cfg.body).filter(
    (node) =>
      node.type === "expression_statement" && node.last < release.first && ownership.assignedIn([node]).has(name ?? ""),
  );
  const [preset, ...setters] = writers;
  return (
    other === undefined &&
    preset?.parent === top.parent &&
    preset !== undefined &&
    isPreset(preset) &&
    setters.length > 0 &&
    setters.every(({ parent }) => parent === obligation.statement.parent)
  );
}

/** For the elements of a list: the statement that makes it empty, which the loop that releases it stands beside. */
function listCreation(ownership: OwnershipRange, loop: SyntaxNode): SyntaxNode {
  const { source, obligation } = ownership;
  const names = ownership.pathsIn([fieldOf(loop, "right") ?? fieldOf(loop, "condition") ?? loop]);
  const creation = siblingsOf(loop).findLast(
    (one) => one.last < obligation.statement.first && overlap(names, ownership.assignedIn([one])),
  );
  const isEmpty = creation && /^\w+(?::.*)?=(?:\[\]|\{\}|list\(\))$/.test(spelling(source.syntax, creation));
  return isEmpty && !names.has("range") ? creation : refuse("the list does not start empty here");
}

export function moveRelease(ownership: OwnershipRange): Edit {
  const { context, obligation, settlers, source } = ownership;
  if (obligation.outlivesOnPurpose) refuse("it is meant to outlive the function");
  const top = ownership.outermostWith(settlers.map(({ syntax }) => syntax));
  const last =
    following(top).findLast((statement) => ownership.isSettledIn([statement])) ?? refuse("nothing releases it");
  const release = withCheck(ownership, last);
  if (!doesNothingElse(ownership, release, (node) => obligation.isDischargedBy(node)))
    refuse("the release is mixed with other work");
  const isOfList = isLoop(last);
  if (ownership.statesAt(release.at(-1) as SyntaxNode, "exit").some((state) => obligation.isOwed(state)) && !isOfList)
    refuse("the release is skipped on some paths");
  if (!isOfList && top !== obligation.statement && !isGuardedAlike(ownership, last, top))
    refuse("it is acquired only sometimes");

  const before = isOfList ? listCreation(ownership, last) : top === obligation.statement ? ownership.lastCheck : top;
  if (!before || (!isOfList && ownership.isLeftIn(range(top, before))))
    return refuse("it is lost before the block can begin");
  const inside = following(before).filter(({ first }) => first < last.first);
  const region = [...inside, ...laterReleases(ownership, release.at(-1) as SyntaxNode)];
  const isLostInside =
    ownership.isLeftIn(inside) ||
    obligation.losses.some(({ steps }) => steps.some(({ node }) => isWithin(inside, node?.syntax)));
  const isRepeated =
    !isOfList &&
    top !== obligation.statement &&
    ownership.statesAt(obligation.statement).some((state) => obligation.isOwed(state));
  if (!isLostInside || isRepeated) refuse("it is lost elsewhere");
  if (isOfList && contains([obligation.statement], /_comprehension$/))
    refuse("the list does not exist until it is whole");
  const others = settlers.filter(({ syntax }) => !isWithin(release, syntax));
  const dropped = [...new Set(others.map(({ syntax }) => statementOf(syntax)))];
  if (!dropped.every((statement) => isRepetition(ownership, statement, inside, release)))
    refuse("it is also settled in another way");

  const assigned = ownership.assignedIn(release);
  const needed = new Set([...ownership.pathsIn(release)].filter((path) => !assigned.has(path)));
  ownership.requireStable(
    new Set([...needed, obligation.holder].filter((path) => !isOfList || path !== obligation.holder)),
    region.filter((one) => !dropped.includes(one)),
  );
  if (assigned.size > 0 && contains(inside, /^(?:break|continue)_statement$/) && !isOfList)
    refuse("a later round may read the status");
  const borrowed = context.facts.resources.filter(
    ({ acquired }) =>
      !obligation.nodes.includes(acquired.node) && acquired.symbol !== obligation.holder && needed.has(acquired.symbol),
  );
  if (
    borrowed.some(({ settledAt }) =>
      [...settledAt].some(({ syntax }) => isWithin(region, syntax) || (!isOfList && isWithin(release, syntax))),
    )
  )
    refuse("the release needs what is released before it");
  // A handler that assigns the status anew does not read this one.
  const renewed = ownership.assignedIn(handlersAround(last));
  ownership.requireRoom(region, [
    obligation.holder,
    ...[...assigned].filter((name) => !renewed.has(name)),
    ...(isOfList ? ownership.assignedIn([before]) : []),
  ]);
  return writeTry(source, { region, clause: "finally:", cleanup: { moved: release }, dropped });
}
