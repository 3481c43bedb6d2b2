/** Where the payment goes for an exit that code can be put in front of. */
import type { Node } from "../../../analysis/flow/graph";
import { encloses } from "../../../analysis/syntax/tree";
import { mayThrow, type Body } from "../body";
import { nodeAt, type Debt, type Payment, type Position } from "../debts/debt";
import { looksLikeRelease } from "../debts/places";
import { exitAt, isUsedAfter, isUsedAt, type Exit } from "../exits";
import { refuse, unlessRefused } from "../refusal";
import { covers, neighbour, outwardFrom, type Statement } from "../statements";
import { failureTest } from "./split-check";

export interface Placement {
  readonly debt: Debt;
  readonly exit: Exit;
  readonly position: Position;
  readonly payment: Payment;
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

/** Whether the payment may move from after the statement to before it. */
function canCross(body: Body, debt: Debt, statement: Statement): boolean {
  const isCaught = body.tryAround(statement) !== undefined;
  const mayCarryOn = (node: Node): boolean => node.instruction.kind === "goto" || (isCaught && mayThrow(node));
  return (
    statement.form !== "opaque" &&
    !body.nodesOf(statement).some((node) => mayCarryOn(node) || node === debt.node) &&
    !isUsedAt(debt, body.nodesOf(statement))
  );
}

function onlyPrints(body: Body, statement: Statement): boolean {
  return body.nodesOf(statement).every(({ instruction }) => {
    if (instruction.kind !== "call") return !/^(?:return|throw|terminate)$/.test(instruction.kind);
    return instruction.callee.kind === "api" ? instruction.callee.api.library.name === "C" : instruction.name === "";
  });
}

/** Among the other releases: ahead of those that it depends on, else after the last. */
function positionsFor(body: Body, debt: Debt, exit: Exit, exits: readonly Exit[]): Position[] {
  const own: Position = { statement: exit.statement, side: exit.kind === "end" ? "after" : "before" };
  const isOtherExit = (statement: Statement): boolean =>
    exits.some(({ node }) => covers(statement, node) && node !== exit.node);
  let [ahead, behind]: (Position | undefined)[] = [];
  let current = exit.statement;
  let previous = exit.kind === "end" ? current : current.hasLabel ? undefined : neighbour(current, -1);
  while (previous && canCross(body, debt, previous) && !isOtherExit(previous)) {
    const releases = releasesIn(body, previous);
    if (releases.length === 0 && !onlyPrints(body, previous)) break;
    if (releases.length > 0) behind ??= { statement: previous, side: "after" };
    if (releases.some((node) => debt.dependsOn(node))) ahead = { statement: previous, side: "before" };
    current = previous;
    previous = current.hasLabel ? undefined : neighbour(current, -1);
  }
  return ahead ? [ahead] : behind && behind.statement !== own.statement ? [behind, own] : [own];
}

/** The end of the function or of a block, with no label or handler around that would clean up after a failed check. */
function isOrdinaryEnd(body: Body, { kind, statement }: Exit): boolean {
  const { role, outline } = body.graph;
  const isLast = kind === "end" || (statement.syntax.type === "return_statement" && statement.block === body.block);
  const isHandled = outwardFrom(statement).some(({ syntax }) => syntax.type === "try_statement");
  return isLast && !isHandled && !body.hasLabels && role !== "destructor" && !outline.specifiers.has("noexcept");
}

function placeAt(body: Body, debt: Debt, exit: Exit, exits: readonly Exit[], carriesOn: boolean): Placement {
  const { statement, kind, node } = exit;
  const before: Position = { statement, side: "before" };
  if (kind === "exception") return refuse("an exception leaves it");
  if (kind === "check") {
    const { handler } = failureTest(body, statement);
    const afterFailure = body.nodesOf(statement).filter(({ syntax }) => encloses(handler, syntax));
    if (isUsedAt(debt, afterFailure)) refuse("the check uses it when it fails");
    return {
      debt,
      exit,
      position: before,
      after: "status",
      payment: debt.payment({ position: before, nodes: [node], carriesOn }),
    };
  }
  if (kind === "overwrite") {
    const isRead = isUsedAt(debt, body.graph.nodes.slice(statement.entry.index, node.index));
    if (isRead || (statement.form === "written" && !/^(?:expression|if)_/.test(statement.syntax.type)))
      refuse("the statement that overwrites it also uses it");
    return {
      debt,
      exit,
      position: before,
      payment: debt.payment({ position: before, nodes: [statement.entry], carriesOn: true }),
    };
  }
  const isReturn = statement.syntax.type === "return_statement" && statement.form === "written";
  const calls = body.nodesOf(statement).filter(({ instruction }) => instruction.kind === "call" && !instruction.role);
  const callsCuda = calls.some(({ instruction }) => instruction.kind === "call" && instruction.callee.kind === "api");
  const isCaught = body.tryAround(statement) !== undefined && isReturn && calls.some(mayThrow);
  const readsErrno = body.syntax.tokensOf(statement.syntax).some(({ text }) => text === "errno");
  if (
    kind === "jump" &&
    (isUsedAt(debt, body.nodesOf(statement)) || (isReturn && (callsCuda || isCaught || readsErrno)))
  ) {
    if (!isReturn) refuse("the statement that leaves uses it");
    resultType(body, statement);
    return {
      debt,
      exit,
      position: before,
      after: "result",
      payment: debt.payment({ position: before, nodes: [node] }),
    };
  }
  const positions = positionsFor(body, debt, exit, exits);
  const isChecked = isOrdinaryEnd(body, exit) && !carriesOn;
  const pay = (position: Position): Placement => ({
    debt,
    exit,
    position,
    payment: debt.payment({ position, nodes: [nodeAt(position)], carriesOn, isChecked }),
  });
  const [first, second] = positions as [Position, Position?];
  return second ? (unlessRefused(() => pay(first)) ?? pay(second)) : pay(first);
}

/** The type of a variable that carries the returned value past the payment. */
export function resultType({ graph: { returnType }, layout }: Body, { syntax: { children } }: Statement): string {
  const [name, ...qualified] = returnType?.name ?? [];
  const isPlain =
    qualified.length === 0 &&
    returnType?.indirections === 0 &&
    /^(?:bool|float|double|\w+_t|CUresult)$/.test(name ?? "");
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

/** The jumps from which control comes to the node while the debt is owed. Refuses if it also comes with no jump. */
function jumpsTo(debt: Debt, target: Node): Node[] {
  const jumps = new Set<Node>();
  const reached = new Set([target]);
  const arrivals = new Map<Node, Set<Node>>();
  for (const { from, to, after } of debt.moves)
    if (debt.isOwed(after)) arrivals.set(to, (arrivals.get(to) ?? new Set<Node>()).add(from));
  for (const node of reached) {
    const origins = arrivals.get(node) ?? refuse("it is also lost on the way that succeeds");
    for (const origin of origins) (origin.instruction.kind === "goto" ? jumps : reached).add(origin);
  }
  return [...jumps];
}

/** A `return` that success and failure share takes no release. The `goto` that ends the failure's clean-up does. */
export function place(
  body: Body,
  debt: Debt,
  exit: Exit,
  exits: readonly Exit[],
  passed: readonly Node[] = [],
): Placement[] {
  const attempt = (): Placement[] => {
    const isJump = passed.length > 0;
    if (isJump && isUsedAfter(debt, exit.node)) refuse("the code after the jump uses it");
    // Where no path from the jump releases anything under this name, the handle need not be marked as released.
    return [placeAt(body, debt, exit, exits, isJump && debt.mayBePaidAfter(exit.node))];
  };
  if (!body.hasLabels || exit.kind === "overwrite" || exit.kind === "check") return attempt();
  return (
    unlessRefused(attempt) ??
    jumpsTo(debt, exit.node).flatMap((jump) =>
      passed.includes(jump)
        ? refuse("the jumps form a loop")
        : place(body, debt, exitAt(body, jump), exits, [...passed, jump]),
    )
  );
}
