/** Discharges obligations on the way out: before each jump, inside each returning check, and in a handler that rethrows. */
import { groupBy } from "../../../analysis/api/syntax";
import type { Names } from "../../edit/names";
import { covers, isInBlock, type Statement } from "../../edit/statements";
import type { Fix } from "../../fix";
import { refuse } from "../../refusal";
import { listOf } from "../../titles";
import { mayThrow, type Body } from "../body";
import type { Exit } from "../exits";
import type { Discharge, Obligation } from "../obligations/obligation";
import { sourceOf, spell } from "../obligations/phrase";
import { Rewrite } from "../rewrite";
import { place, resultType, type Placement } from "./placement";
import { CheckSplitter } from "./split-check";
import { tryBlocksFor, type TryBlock } from "./try-blocks";

/** An obligation, and the exits at which a fix is to discharge it. */
export interface Claim {
  readonly obligation: Obligation;
  readonly exits: readonly Exit[];
}

interface Manner {
  /** False where the order of releases does not matter, so that several fixes may add theirs in one round. */
  readonly isExclusive?: boolean;
  /** Fixes that may be applied together draw their names from one source. */
  readonly names?: Names;
}

/** "Release `a` and `b`, and restore the current device". */
export function actionsOf(obligations: readonly Obligation[]): string {
  const clauses = [...groupBy(obligations, ({ verb }) => verb)].map(
    ([verb, some]) => `${verb} ${listOf(some.map(({ object }) => object))}`,
  );
  return clauses.join(", and ").replace(/^./, (letter) => letter.toUpperCase());
}

function titleOf(obligations: readonly Obligation[], usesTry: boolean, isOnlyAtEnd: boolean): string {
  return actionsOf(obligations) + (usesTry ? " in a try/catch that rethrows" : isOnlyAtEnd ? "" : " before leaving");
}

function isIn({ first, last }: TryBlock, statement: Statement): boolean {
  return covers({ entry: first.entry, exit: last.exit }, statement.entry);
}

function keepResult(body: Body, rewrite: Rewrite, statement: Statement, discharge: readonly string[]): void {
  const [value] = statement.syntax.children;
  const name = body.newNames().unused("result", "outcome");
  const declaration = `${resultType(body, statement)} ${name} = ${spell(sourceOf(body), value)};`;
  if (value?.type === "comma_expression") refuse("the returned value cannot be kept in a variable");
  const isEnclosed = isInBlock(statement) && (statement.hasLabel || body.isJumpedOver(statement));
  rewrite.before(statement, [declaration, ...discharge], { isEnclosed, isExclusive: true });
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
      .sort((one, other) => other.obligation.node.index - one.obligation.node.index);
    // A check that evaluates its argument twice gives one statement two exits.
    const linesOf = (some: readonly Placement[]): string[] =>
      [...new Map(some.map(({ obligation, discharge }) => [obligation, discharge.lines])).values()].flat();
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

/** One fix for all the claims, so that they share their try blocks and are discharged in reverse order. */
export function undoOnExits(body: Body, claims: readonly Claim[], manner: Manner = {}): Fix {
  if (claims.some(({ exits }) => exits.length === 0)) refuse("no exit loses it under this name");
  const hazards = claims.flatMap(({ obligation, exits }) => exits.map((exit) => ({ ...exit, obligation })));
  const blocks = tryBlocksFor(body, hazards);
  const isCaught = ({ node, statement }: Exit): boolean =>
    mayThrow(node) && blocks.some((block) => isIn(block, statement));
  const placements = claims.flatMap(({ obligation, exits }) =>
    exits.filter((exit) => !isCaught(exit)).flatMap((exit) => place(body, obligation, exit, exits)),
  );
  const isDischargedTwice = ({ obligation, position, exit }: Placement): boolean =>
    blocks.some(
      (block) =>
        block.discharges.has(obligation) &&
        isIn(block, position.statement) &&
        position.statement !== exit.statement &&
        position.statement !== block.last,
    );
  if (placements.some(isDischargedTwice)) refuse("the handler would release it again");

  const rewrite = new Rewrite(body);
  const discharges: [Obligation, Discharge, Statement][] = [
    ...placements.map(({ obligation, discharge, position }): [Obligation, Discharge, Statement] => [
      obligation,
      discharge,
      position.statement,
    ]),
    ...blocks.flatMap(({ first, discharges: discharged }) =>
      [...discharged].map(([obligation, discharge]): [Obligation, Discharge, Statement] => [
        obligation,
        discharge,
        first,
      ]),
    ),
  ];
  for (const { obligation } of claims) {
    const needing = discharges.flatMap(([one, { needsInitializer }, statement]) =>
      one === obligation && needsInitializer ? statement : [],
    );
    const [first] = needing.sort((one, other) => one.entry.index - other.entry.index);
    if (first) obligation.initialize(rewrite, first);
  }
  write(body, rewrite, placements, blocks, manner);
  for (const { first, last, discharges: discharged } of blocks)
    rewrite.wrapInTry(first, last, [...[...discharged.values()].flatMap(({ lines }) => lines), "throw;"]);
  const obligations = claims.map(({ obligation }) => obligation);
  return {
    title: titleOf(
      obligations,
      blocks.length > 0,
      hazards.every(
        ({ kind, statement }) =>
          kind === "end" || statement === body.statements.findLast(({ block }) => block === body.block),
      ),
    ),
    safety: obligations.every(({ isSafe }) => isSafe) ? "safe" : "unsafe",
    edits: rewrite.edits(),
  };
}
