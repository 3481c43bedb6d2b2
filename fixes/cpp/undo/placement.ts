/** Where the discharge goes for an exit that code can be put in front of. */
import type { Node } from "../../../analysis/api/ir";
import { isOfCLibrary, isStatusType } from "../../../analysis/api/models";
import { encloses } from "../../../analysis/api/syntax";
import { covers, neighbour, outwardFrom, type Statement } from "../../edit/statements";
import { refuse, unlessRefused } from "../../refusal";
import { mayThrow, type Body } from "../body";
import { exitAt, isUsedAfter, isUsedAt, type Exit } from "../exits";
import { nodeAt, type Discharge, type Obligation, type Position } from "../obligations/obligation";
import { looksLikeRelease } from "../obligations/places";
import { failureTest } from "./split-check";

export interface Placement {
  readonly obligation: Obligation;
  readonly exit: Exit;
  readonly position: Position;
  readonly discharge: Discharge;
  /** `result`: the returned value is computed first. `status`: the checked call is made first, and tested. */
  readonly after?: "result" | "status";
}

function releasesIn(body: Body, statement: Statement): Node[] {
  const isSimple = statement.form === "macro" || /^(?:expression|if|for)_|^for_range/.test(statement.syntax.type);
  const calls = body.nodesOf(statement).filter(({ instruction }) => instruction.kind === "call");
  const releases = calls.filter(looksLikeRelease);
  const isOnlyThat =
    statement.syntax.type === "expression_statement" || statement.form === "macro" || calls.length === releases.length;
  return isSimple && isOnlyThat ? releases : [];
}

/** Whether the discharge may move from after the statement to before it. */
function canCross(body: Body, obligation: Obligation, statement: Statement): boolean {
  const isCaught = body.tryAround(statement) !== undefined;
  const mayCarryOn = (node: Node): boolean => node.instruction.kind === "goto" || (isCaught && mayThrow(node));
  return (
    statement.form !== "opaque" &&
    !body.nodesOf(statement).some((node) => mayCarryOn(node) || node === obligation.node) &&
    !isUsedAt(obligation, body.nodesOf(statement))
  );
}

function onlyPrints(body: Body, statement: Statement): boolean {
  return body.nodesOf(statement).every(({ instruction }) => {
    if (instruction.kind !== "call") return !/^(?:return|throw|terminate)$/.test(instruction.kind);
    return instruction.callee.kind === "api" ? isOfCLibrary(instruction.callee.api) : instruction.name === "";
  });
}

/** Among the other releases: ahead of those that it depends on, else after the last. */
function positionsFor(body: Body, obligation: Obligation, exit: Exit, exits: readonly Exit[]): Position[] {
  const own: Position = { statement: exit.statement, side: exit.kind === "end" ? "after" : "before" };
  const isOtherExit = (statement: Statement): boolean =>
    exits.some(({ node }) => covers(statement, node) && node !== exit.node);
  let [ahead, behind]: (Position | undefined)[] = [];
  let current = exit.statement;
  let previous = exit.kind === "end" ? current : current.hasLabel ? undefined : neighbour(current, -1);
  while (previous && canCross(body, obligation, previous) && !isOtherExit(previous)) {
    const releases = releasesIn(body, previous);
    if (releases.length === 0 && !onlyPrints(body, previous)) break;
    if (releases.length > 0) behind ??= { statement: previous, side: "after" };
    if (releases.some((node) => obligation.dependsOn(node))) ahead = { statement: previous, side: "before" };
    current = previous;
    previous = current.hasLabel ? undefined : neighbour(current, -1);
  }
  return ahead ? [ahead] : behind && behind.statement !== own.statement ? [behind, own] : [own];
}

/** The end of the function or of a block, with no label or handler around that would clean up after a failed check. */
function isOrdinaryEnd(body: Body, { kind, statement }: Exit): boolean {
  const { role, outline } = body.cfg;
  const isLast = kind === "end" || (statement.syntax.type === "return_statement" && statement.block === body.block);
  const isHandled = outwardFrom(statement).some(({ syntax }) => syntax.type === "try_statement");
  return isLast && !isHandled && !body.hasLabels && role !== "destructor" && !outline.specifiers.has("noexcept");
}

function placeAt(
  body: Body,
  obligation: Obligation,
  exit: Exit,
  exits: readonly Exit[],
  carriesOn: boolean,
): Placement {
  const { statement, kind, node } = exit;
  const before: Position = { statement, side: "before" };
  if (kind === "exception") return refuse("an exception leaves it");
  if (kind === "check") {
    const { handler } = failureTest(body, statement);
    const afterFailure = body.nodesOf(statement).filter(({ syntax }) => encloses(handler, syntax));
    if (isUsedAt(obligation, afterFailure)) refuse("the check uses it when it fails");
    return {
      obligation,
      exit,
      position: before,
      after: "status",
      discharge: obligation.discharge({ position: before, nodes: [node], carriesOn }),
    };
  }
  if (kind === "overwrite") {
    const isRead = isUsedAt(obligation, body.cfg.nodes.slice(statement.entry.index, node.index));
    if (isRead || (statement.form === "written" && !/^(?:expression|if)_/.test(statement.syntax.type)))
      refuse("the statement that overwrites it also uses it");
    return {
      obligation,
      exit,
      position: before,
      discharge: obligation.discharge({ position: before, nodes: [statement.entry], carriesOn: true }),
    };
  }
  const isReturn = statement.syntax.type === "return_statement" && statement.form === "written";
  const calls = body.nodesOf(statement).filter(({ instruction }) => instruction.kind === "call" && !instruction.role);
  const callsCuda = calls.some(({ instruction }) => instruction.kind === "call" && instruction.callee.kind === "api");
  const isCaught = body.tryAround(statement) !== undefined && isReturn && calls.some(mayThrow);
  const readsErrno = body.syntax.tokensOf(statement.syntax).some(({ text }) => text === "errno");
  if (
    kind === "jump" &&
    (isUsedAt(obligation, body.nodesOf(statement)) || (isReturn && (callsCuda || isCaught || readsErrno)))
  ) {
    if (!isReturn) refuse("the statement that leaves uses it");
    resultType(body, statement);
    return {
      obligation,
      exit,
      position: before,
      after: "result",
      discharge: obligation.discharge({ position: before, nodes: [node] }),
    };
  }
  const positions = positionsFor(body, obligation, exit, exits);
  const isChecked = isOrdinaryEnd(body, exit) && !carriesOn;
  const dischargeAt = (position: Position): Placement => ({
    obligation,
    exit,
    position,
    discharge: obligation.discharge({ position, nodes: [nodeAt(position)], carriesOn, isChecked }),
  });
  const [first, second] = positions as [Position, Position?];
  return second ? (unlessRefused(() => dischargeAt(first)) ?? dischargeAt(second)) : dischargeAt(first);
}

/** The type of a variable that carries the returned value past the discharge. */
export function resultType({ cfg: { returnType }, layout }: Body, { syntax: { children } }: Statement): string {
  const [name = "", ...qualified] = returnType?.name ?? [];
  const isPlain =
    qualified.length === 0 &&
    returnType?.indirections === 0 &&
    (/^(?:bool|float|double|\w+_t)$/.test(name) || isStatusType(name));
  if (
    !children[0] ||
    children[0].type === "initializer_list" ||
    returnType?.isReference ||
    returnType?.indirections ||
    name === "void" ||
    !name
  )
    refuse("the returned value cannot be kept in a variable");
  if (isPlain) return name;
  if (!layout.isC) return "auto";
  return name === "int" ? name : refuse("the returned value cannot be kept in a variable");
}

/** The jumps from which control comes to the node while the obligation is owed. Refuses if it also comes with no jump. */
function jumpsTo(obligation: Obligation, target: Node): Node[] {
  const jumps = new Set<Node>();
  const reached = new Set([target]);
  const arrivals = new Map<Node, Set<Node>>();
  for (const { from, to, after } of obligation.moves)
    if (obligation.isOwed(after)) arrivals.set(to, (arrivals.get(to) ?? new Set<Node>()).add(from));
  for (const node of reached) {
    const origins = arrivals.get(node) ?? refuse("it is also lost on the way that succeeds");
    for (const origin of origins) (origin.instruction.kind === "goto" ? jumps : reached).add(origin);
  }
  return [...jumps];
}

/** A `return` that success and failure share takes no release. The `goto` that ends the failure's clean-up does. */
export function place(
  body: Body,
  obligation: Obligation,
  exit: Exit,
  exits: readonly Exit[],
  passed: readonly Node[] = [],
): Placement[] {
  const attempt = (): Placement[] => {
    const isJump = passed.length > 0;
    if (isJump && isUsedAfter(obligation, exit.node)) refuse("the code after the jump uses it");
    // Where no path from the jump releases anything under this name, the handle need not be marked as released.
    return [placeAt(body, obligation, exit, exits, isJump && obligation.mayBeDischargedAfter(exit.node))];
  };
  if (!body.hasLabels || exit.kind === "overwrite" || exit.kind === "check") return attempt();
  return (
    unlessRefused(attempt) ??
    jumpsTo(obligation, exit.node).flatMap((jump) =>
      passed.includes(jump)
        ? refuse("the jumps form a loop")
        : place(body, obligation, exitAt(body, jump), exits, [...passed, jump]),
    )
  );
}
