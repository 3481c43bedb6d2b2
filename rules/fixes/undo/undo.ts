/** Pays debts on the way out: before each jump, inside each returning check, and in a handler that rethrows. */
import type { Fix } from "../../finding";
import { mayThrow, type Body } from "../body";
import type { Debt, Payment } from "../debts/debt";
import { sourceOf, spell } from "../debts/phrase";
import type { Exit } from "../exits";
import { refuse } from "../refusal";
import { Rewrite } from "../rewrite";
import { covers, isInBlock, type Statement } from "../statements";
import type { Names } from "../text/names";
import { place, resultType, type Placement } from "./placement";
import { CheckSplitter } from "./split-check";
import { tryBlocksFor, type TryBlock } from "./try-blocks";

/** A debt, and the exits at which a fix is to pay it. */
export interface Claim {
  readonly debt: Debt;
  readonly exits: readonly Exit[];
}

interface Manner {
  /** False where the order of releases does not matter, so that several fixes may add theirs in one round. */
  readonly isExclusive?: boolean;
  /** Fixes that may be applied together draw their names from one source. */
  readonly names?: Names;
}

/** A title names no more debts than this. */
const MAX_NAMED = 3;

function titleOf(debts: readonly Debt[], usesTry: boolean, isOnlyAtEnd: boolean): string {
  const verbs = [...new Set(debts.map(({ verb }) => verb))];
  const clauses = verbs.map((verb) => {
    const objects = [...new Set(debts.filter((debt) => debt.verb === verb).map(({ object }) => object))];
    const named =
      objects.length > MAX_NAMED
        ? [...objects.slice(0, MAX_NAMED - 1), `${objects.length - MAX_NAMED + 1} more`]
        : objects;
    return `${verb} ${named.join(", ").replace(/, (?=[^,]*$)/, " and ")}`;
  });
  const ending = usesTry ? " in a try/catch that rethrows" : isOnlyAtEnd ? "" : " before leaving";
  return clauses.join(", and ").replace(/^./, (letter) => letter.toUpperCase()) + ending;
}

function isIn({ first, last }: TryBlock, statement: Statement): boolean {
  return covers({ entry: first.entry, exit: last.exit }, statement.entry);
}

function keepResult(body: Body, rewrite: Rewrite, statement: Statement, payment: readonly string[]): void {
  const [value] = statement.syntax.children;
  const name = body.newNames().unused("result", "outcome");
  const declaration = `${resultType(body, statement)} ${name} = ${spell(sourceOf(body), value)};`;
  if (value?.type === "comma_expression") refuse("the returned value cannot be kept in a variable");
  const isEnclosed = isInBlock(statement) && (statement.hasLabel || body.isJumpedOver(statement));
  rewrite.before(statement, [declaration, ...payment], { isEnclosed, isExclusive: true });
  rewrite.replace({ start: statement.span.start, end: statement.span.end }, `return ${name};`);
}

function write(
  body: Body,
  rewrite: Rewrite,
  placements: readonly Placement[],
  blocks: readonly TryBlock[],
  { isExclusive = true, names = body.newNames() }: Manner,
): void {
  const splitter = new CheckSplitter(body, rewrite, names);
  const statements = [...new Set(placements.map(({ position }) => position.statement))];
  for (const statement of statements.sort((one, other) => one.entry.index - other.entry.index)) {
    const here = placements
      .filter(({ position }) => position.statement === statement)
      .sort((one, other) => other.debt.node.index - one.debt.node.index);
    // A check that evaluates its argument twice gives one statement two exits.
    const linesOf = (some: readonly Placement[]): string[] =>
      [...new Map(some.map(({ debt, payment }) => [debt, payment.lines])).values()].flat();
    const before = here.filter(({ position, after }) => position.side === "before" && after !== "status");
    const checked = here.filter(({ after }) => after === "status");
    if (before.some(({ after }) => after === "result")) keepResult(body, rewrite, statement, linesOf(before));
    else if (before.length > 0) rewrite.before(statement, linesOf(before), { isExclusive });
    if (checked.length > 0)
      splitter.split(
        statement,
        linesOf(checked),
        blocks.some((block) => isIn(block, statement)),
      );
    const after = here.filter(({ position }) => position.side === "after");
    if (after.length > 0) rewrite.after(statement, linesOf(after), { isExclusive: isExclusive && blocks.length === 0 });
  }
}

/** One fix for all the claims, so that they share their try blocks and are paid in reverse order. */
export function undoOnExits(body: Body, claims: readonly Claim[], manner: Manner = {}): Fix {
  if (claims.some(({ exits }) => exits.length === 0)) refuse("no exit loses it under this name");
  const hazards = claims.flatMap(({ debt, exits }) => exits.map((exit) => ({ ...exit, debt })));
  const blocks = tryBlocksFor(body, hazards);
  const isCaught = ({ node, statement }: Exit): boolean =>
    mayThrow(node) && blocks.some((block) => isIn(block, statement));
  const placements = claims.flatMap(({ debt, exits }) =>
    exits.filter((exit) => !isCaught(exit)).flatMap((exit) => place(body, debt, exit, exits)),
  );
  const isPaidTwice = ({ debt, position, exit }: Placement): boolean =>
    blocks.some(
      (block) =>
        block.payments.has(debt) &&
        isIn(block, position.statement) &&
        position.statement !== exit.statement &&
        position.statement !== block.last,
    );
  if (placements.some(isPaidTwice)) refuse("the handler would release it again");

  const rewrite = new Rewrite(body);
  const payments: [Debt, Payment, Statement][] = [
    ...placements.map(({ debt, payment, position }): [Debt, Payment, Statement] => [debt, payment, position.statement]),
    ...blocks.flatMap(({ first, payments: paid }) =>
      [...paid].map(([debt, payment]): [Debt, Payment, Statement] => [debt, payment, first]),
    ),
  ];
  for (const { debt } of claims) {
    const needing = payments.flatMap(([one, { needsInitializer }, statement]) =>
      one === debt && needsInitializer ? statement : [],
    );
    const [first] = needing.sort((one, other) => one.entry.index - other.entry.index);
    if (first) debt.initialize(rewrite, first);
  }
  write(body, rewrite, placements, blocks, manner);
  for (const { first, last, payments: paid } of blocks)
    rewrite.wrapInTry(first, last, [...[...paid.values()].flatMap(({ lines }) => lines), "throw;"]);
  const debts = claims.map(({ debt }) => debt);
  return {
    title: titleOf(
      debts,
      blocks.length > 0,
      hazards.every(
        ({ kind, statement }) =>
          kind === "end" || statement === body.statements.findLast(({ block }) => block === body.block),
      ),
    ),
    safety: debts.every(({ isSafe }) => isSafe) ? "safe" : "unsafe",
    edits: rewrite.edits(),
  };
}
