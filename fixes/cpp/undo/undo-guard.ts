/** Does the work of a try block with a guard that is dismissed where the block would end, so that no line has to move. */
import { isCall, type Node } from "../../../analysis/api/ir";
import { looksLikeMacro } from "../../../analysis/api/models";
import { descendantsOf, encloses, type SyntaxNode } from "../../../analysis/api/syntax";
import { captureByReference } from "../../edit/captures";
import { isCompiledWith } from "../../edit/conditionals";
import { includeStandard } from "../../edit/includes";
import type { Names } from "../../edit/names";
import { covers, outwardFrom, type Statement } from "../../edit/statements";
import type { Fix } from "../../fix";
import { refuse } from "../../refusal";
import { mayThrow, type Body } from "../body";
import { requireRoomForGuard } from "../guard/host-only";
import { scopeGuardsFor } from "../guard/project-scope-guard";
import type { Obligation } from "../obligations/obligation";
import { Rewrite } from "../rewrite";
import { actionsOf, type Claim } from "./undo";

interface Range {
  readonly first: Statement;
  readonly last: Statement;
  readonly entry: Node;
  readonly exit: Node;
}

/** The fewest statements of one block that hold all of these. */
function rangeOver(body: Body, statements: readonly Statement[]): Range {
  const chains = statements.toSorted((one, other) => one.entry.index - other.entry.index).map(outwardFrom);
  const isShared = ({ block }: Statement): boolean =>
    block.type === "compound_statement" &&
    body.scopeAround(block) === block &&
    chains.every((chain) => chain.some((one) => one.block === block));
  const first = chains[0]?.find(isShared);
  const last = chains.at(-1)?.find(({ block }) => block === first?.block);
  if (!first || !last || body.isJumpedOver(first)) return refuse("no block holds all its exits");
  const { text } = body.layout;
  if (!isCompiledWith(text, first.start, last.start) || !isCompiledWith(text, last.start, first.start))
    refuse("some build would not dismiss the guard");
  return { first, last, entry: first.entry, exit: last.exit };
}

function requireNoJumpOut(body: Body, range: Range): void {
  const { first, last } = range;
  const staysInside = (jump: SyntaxNode): boolean => {
    const targets = jump.type === "break_statement" ? /^(?:for|while|do|switch)_/ : /^(?:for|while|do)_/;
    let loop = jump.parent;
    while (loop && !targets.test(loop.type)) loop = loop.parent;
    return loop !== undefined && loop.first >= first.syntax.first && loop.last <= last.syntax.last;
  };
  const jumps = descendantsOf(first.block).filter(
    ({ type, first: at }) =>
      /^(?:break|continue)_statement$/.test(type) && at >= first.syntax.first && at <= last.syntax.last,
  );
  const goesOut = ({ instruction, next }: Node): boolean =>
    instruction.kind === "goto" && !(next && covers(range, next));
  if (body.nodesOf(range).some(goesOut) || !jumps.every(staysInside)) refuse("a jump would set off the guard");
  // The guard would run on a way out that the analysis has not seen.
  const leavesUnread = body.unreadNames.some(({ start }) => first.start < start && start < last.span.end);
  if (leavesUnread) refuse("an #if branch that was not read may return");
}

/** The returns at which the guard is to run, and the statements before which it is dismissed. */
function sortReturns(body: Body, range: Range, claims: readonly Claim[]): { running: Node[]; spared: Statement[] } {
  const returns = body.nodesOf(range).filter(({ instruction }) => instruction.kind === "return");
  const isClaimed = ({ exits }: Claim, node: Node): boolean => exits.some((exit) => exit.node === node);
  const running = returns.filter((node) => claims.some((claim) => isClaimed(claim, node)));
  const isKeptAt = (claim: Claim, node: Node): boolean =>
    !isClaimed(claim, node) &&
    claim.obligation.moves.some(({ from, after }) => from === node && claim.obligation.isOwed(after));
  if (running.some((node) => claims.some((claim) => isKeptAt(claim, node)))) refuse("a return keeps a part of it");
  // What the statement returns is computed before the guard runs, but `errno` is read after.
  if (running.length > 0 && body.usesOf("errno").indices.length > 0) refuse("the guard may change errno");
  const spared = returns.filter((node) => !running.includes(node)).map((node) => body.statementOf(node));
  if (spared.some(({ form, syntax }) => form !== "written" || syntax.type !== "return_statement"))
    refuse("a macro returns, and the guard cannot be dismissed there");
  return { running, spared };
}

/** `stream_guard` and `restore_stream` for one obligation. */
function namesFor([only, ...others]: readonly Obligation[], names: Names): { guard: string; action: string } {
  const noun = others.length === 0 ? /([a-z]\w*?)_*`?(?: of .*)?$/i.exec(only?.object ?? "")?.[1] : undefined;
  const action = only && noun ? names.extend(only.verb, noun) : "cleanup";
  return { guard: names.take(names.extend(noun ?? action, "guard")), action: names.take(action) };
}

/** One guard for all the claims, of the project's own class if it has one that can be dismissed. */
export function undoByGuard(body: Body, claims: readonly Claim[], names: Names): Fix {
  const { layout } = body;
  const exits = claims.flatMap((claim) => claim.exits);
  requireRoomForGuard(body, exits);
  if (claims.some((claim) => claim.exits.length === 0)) refuse("no exit loses it under this name");
  if (exits.some(({ kind }) => kind === "end" || kind === "overwrite")) refuse("it is lost with no way out taken");
  const range = rangeOver(
    body,
    exits.map(({ statement }) => statement),
  );
  const { first, last } = range;
  requireNoJumpOut(body, range);
  const obligations = claims
    .map(({ obligation }) => obligation)
    .sort((one, other) => other.node.index - one.node.index);
  if (obligations.some(({ scope }) => scope === first.syntax || !encloses(scope, first.syntax)))
    refuse("its variable is declared inside");
  if (obligations.some(({ overwrites }) => overwrites.some((node) => covers(range, node))))
    refuse("its variable is given another value");
  const { running, spared } = sortReturns(body, range, claims);
  const nodes = [...body.nodesOf(range).filter(mayThrow), ...running];
  const rewrite = new Rewrite(body);
  const lines = obligations.flatMap((obligation) => {
    const discharge = obligation.discharge({ position: { statement: first, side: "before" }, nodes });
    if (discharge.needsInitializer) obligation.initialize(rewrite, first);
    return discharge.lines;
  });

  const words = new Set(lines.join(" ").match(/\w+/g));
  const captures = captureByReference(body.locals.filter(({ name }) => words.has(name)));
  const lambda = (before: string, after: string): string[] =>
    lines.length === 1
      ? [`${before} { ${lines.join("")} }${after}`]
      : [`${before} {`, ...layout.indented(lines), `}${after}`];
  const own = scopeGuardsFor(body).find(({ dismiss }) => dismiss !== undefined);
  const { guard, action } = namesFor(obligations, names);
  const [opening = "", closing = ""] = own?.around(guard) ?? [];
  const declaration = own
    ? lambda(opening + captures, closing)
    : [
        ...lambda(`auto ${action} = ${captures}(void*)`, ";"),
        `${body.std}::unique_ptr<void, decltype(${action})> ${guard}(&${action}, ${action});`,
      ];
  const dismissal = [`${guard}.${own?.dismiss ?? "release"}();`];
  rewrite.before(first, declaration, { isExclusive: true });
  for (const statement of new Set(spared)) rewrite.before(statement, dismissal);
  const fallsThrough = body.after([last.entry], (node) => !covers(last, node)).has(last.exit);
  if (fallsThrough) rewrite.after(last, dismissal);
  const isLeftByCall = spared.some((statement) =>
    body.nodesOf(statement).some((node) => isCall(node) && exits.some((exit) => exit.node === node)),
  );
  if (isLeftByCall) refuse("it is lost in a return that dismisses the guard");
  // A constructor that returns there would release what its destructor releases again.
  const mayHideReturn = body
    .nodesOf(range)
    .some(
      ({ instruction }) =>
        instruction.kind === "call" && instruction.callee.kind === "unknown" && looksLikeMacro(instruction.name),
    );
  const include = own ? [] : includeStandard(body.project, layout, "memory", body.cfg.outline.span.start);
  return {
    title: `${actionsOf(obligations.toReversed())} by a ${own?.type ?? "guard"} if a later step fails`,
    safety: obligations.every(({ isSafe, isDueOnReturn }) => isSafe && (isDueOnReturn || !mayHideReturn))
      ? "safe"
      : "unsafe",
    edits: [...include, ...rewrite.edits()],
  };
}
