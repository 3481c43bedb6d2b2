/** The fixes that write a new release: in a handler, before an early exit, or in `finally`, under a flag if need be. */
import { isCall } from "../../analysis/api/ir";
import { ancestorsOf, descendantsOf, encloses, type SyntaxNode } from "../../analysis/api/syntax";
import type { Edit } from "../fix";
import { refuse } from "../refusal";
import type { OwnershipRange } from "./ownership-range";
import { contains, following, isLoop, isWithin, range, siblingsOf, statementOf, statementsAround } from "./statements";
import { writeTry, type TryBlock } from "./try-block";

function pathsOf(discharge: string): Set<string> {
  return new Set(discharge.slice(discharge.indexOf("(")).match(/[A-Za-z_][\w.]*/g));
}

/** A release that the region's own exceptions run, and nothing else. */
export function releaseOnException(ownership: OwnershipRange): Edit[] {
  const { obligation, source, raisers, settlers } = ownership;
  const after = following(ownership.lastCheck ?? refuse("it is lost before it is known to be there"));
  const last =
    after.findLast((statement) => raisers.some((node) => encloses(statement, node))) ?? refuse("nothing raises");
  const region = after.filter(({ first }) => first <= last.first);
  const isCovered = obligation.losses.every(({ steps }) => {
    const thrown = steps.findLast(({ kind, node }) => kind === "throws" && isWithin(region, node?.syntax));
    return (
      thrown &&
      !steps.slice(steps.indexOf(thrown)).some(({ kind, node }) => kind === "catches" && isWithin(region, node?.syntax))
    );
  });
  if (!isCovered) refuse("it is also lost in another way");
  if (settlers.some(({ instruction, syntax }) => isWithin(region, syntax) && instruction.kind !== "return"))
    refuse("it may be settled before the exception");
  // After a handler further out, the function would go on to its own release.
  const catchers = statementsAround(obligation.statement).filter(({ type, children }) =>
    type === "with_statement"
      ? /suppress|[rR]aises/.test(source.textOf(children[0] as SyntaxNode))
      : children.some((one) => one.type === "except_clause"),
  );
  if (
    catchers.some(
      (outer) =>
        settlers.some(({ syntax }) => !encloses(outer, syntax)) ||
        (obligation.outlivesOnPurpose && outer.type === "with_statement"),
    )
  )
    refuse("the function goes on after the exception");
  const { text, edits } = obligation.discharge();
  ownership.requireStable(pathsOf(text), region);
  ownership.requireRoom(region);
  return [...edits, writeTry(source, { region, clause: "except BaseException:", cleanup: [text, "raise"] })];
}

/** The release before each `return` that forgets it, where nothing raises. */
export function releaseBeforeExits(ownership: OwnershipRange): Edit[] {
  const { context, obligation, source, raisers, settlers } = ownership;
  const exits = [
    ...new Set(obligation.losses.map(({ steps, by }) => (by === "return" ? steps.at(-1)?.node?.syntax : undefined))),
  ];
  const after = following(ownership.lastCheck ?? refuse("it is lost before it is known to be there"));
  if (raisers.length > 0 || settlers.length === 0 || exits.length > 2) refuse("a finally block serves better");
  const { text, edits } = obligation.discharge();
  const insertions = exits.map((exit) => {
    if (exit?.type !== "return_statement" || !isWithin(after, exit)) return refuse("it is lost at the end");
    const isOwedAlways = ownership.statesAt(exit).every((state) => obligation.isOwed(state));
    const needsIt =
      context.cfg.nodes.some((node) => isCall(node) && encloses(exit, node.syntax)) ||
      contains([exit], /^(?:subscript|attribute)$/);
    const hasFinally = ancestorsOf(exit).some(
      ({ children }) =>
        children.some(({ type }) => type === "finally_clause") &&
        ownership.pathsIn(children.slice(-1)).has(obligation.holder),
    );
    if (!isOwedAlways || needsIt || hasFinally) refuse("the return cannot do without it");
    ownership.requireStable(
      pathsOf(text),
      after.filter(({ first }) => first < exit.first),
    );
    const start = source.startOf(exit);
    return source.replace(start, start, [{ text: source.indentOf(exit) + text }, { text: "" }]);
  });
  return [...edits, ...insertions];
}

/** Where the flag is lowered: before a release, which may fail, and after a hand-over, which may not come about. */
function lowerings(ownership: OwnershipRange, line: string): NonNullable<TryBlock["additions"]> {
  const statements = new Set(ownership.settlers.map(({ syntax }) => statementOf(syntax)));
  return [...statements].map((of) => {
    const own = ownership.settlers.filter(({ syntax }) => encloses(of, syntax));
    const staysOwed = ownership.statesAt(of, "exit").some((state) => ownership.obligation.isOwed(state));
    const isDischarge = own.every((node) => ownership.obligation.isDischargedBy(node) || isCall(node));
    if (
      staysOwed ||
      ((isDischarge || of.type === "return_statement") && ownership.raisers.some((node) => encloses(of, node)))
    )
      refuse("it is settled only in part of a statement");
    return { side: isDischarge || of.type !== "expression_statement" ? "before" : "after", of, line };
  });
}

function flagName({ source, obligation }: OwnershipRange): string {
  const subject = obligation.holder.split(".").at(-1)?.replace(/^_+/, "");
  if (!subject) return source.newName(`restores_${obligation.noun.split(" ").at(-1)}`);
  return source.newName(
    /[a-z][A-Z]/.test(subject) ? `owns${subject.charAt(0).toUpperCase()}${subject.slice(1)}` : `owns_${subject}`,
  );
}

export function releaseFinally(ownership: OwnershipRange): Edit[] {
  const { obligation, source, settlers } = ownership;
  if (obligation.outlivesOnPurpose) refuse("it is meant to outlive the function");
  const uses = [...settlers.map(({ syntax }) => syntax), ...(obligation.isForgotten ? ownership.lastUses : [])];
  if (uses.length === 0 && (obligation.isAmbient || !obligation.isForgotten))
    refuse("it is made for the caller's sake");
  const top = ownership.outermostWith(uses);
  const loops = statementsAround(obligation.statement).filter(isLoop);
  if (ownership.statesAt(obligation.statement).some((state) => obligation.isOwed(state))) {
    const earlier = siblingsOf(obligation.statement).filter(({ last }) => last < obligation.statement.first);
    if (loops.some((loop) => encloses(top, loop)) || ownership.pathsIn(earlier).has(obligation.holder))
      refuse("a later round may use it");
  }
  const stillOwed = (statement: SyntaxNode): boolean =>
    ownership.statesAt(statement).some((state) => obligation.isOwed(state));
  const last = following(top).findLast(stillOwed) ?? top;
  const { text, edits } = obligation.discharge();
  const finals = range(top, last)
    .flatMap(descendantsOf)
    .filter(({ type }) => type === "finally_clause");
  if (finals.some((clause) => source.textOf(clause).includes(text))) refuse("one finally block has not been enough");
  const checked = ownership.lastCheck;
  const rest = following(top).filter(({ first }) => first <= last.first);

  if (top === obligation.statement && checked && settlers.length === 0) {
    const region = rest.filter(({ first }) => first > checked.last);
    ownership.requireStable(pathsOf(text), region);
    if (ownership.isLeftIn(region)) {
      ownership.requireRoom(region);
      return [...edits, writeTry(source, { region, clause: "finally:", cleanup: [text] })];
    }
    const end = region.at(-1) ?? checked;
    const offset = source.endOf(end);
    ownership.requireRoom([end]);
    // It spans the stretch, so that the fixes of its neighbours wait for the next round.
    const start = source.startOf(obligation.statement);
    return [
      ...edits,
      source.replace(start, offset, [...source.lines(start, offset), { text: source.indentOf(end) + text }]),
    ];
  }

  const flag = flagName(ownership);
  const raisedAfter = checked ?? obligation.statement;
  if (
    !checked &&
    (!obligation.holder ||
      obligation.namedIn !== obligation.statement ||
      obligation.statement.type !== "expression_statement" ||
      ownership.isLeftIn([obligation.statement]) ||
      !obligation.nodes.every((node) => ownership.context.cfg.notes.callees.has(node)))
  )
    refuse("nothing tells whether it was acquired");
  const raised = `${flag} = ${checked ? "True" : `${obligation.holder} is not None`}`;
  const isPlain = top === obligation.statement;
  const region = isPlain ? rest.filter(({ first }) => first > raisedAfter.last) : range(top, last);
  const whileOwed = range(top, last).flatMap(function owing(statement: SyntaxNode): SyntaxNode[] {
    if (statement.type === "expression_statement")
      return stillOwed(statement) && statement !== obligation.statement && statement !== obligation.namedIn
        ? [statement]
        : [];
    return /_statement$|_clause$|^block$/.test(statement.type)
      ? statement.children.flatMap(owing)
      : statement.first > obligation.statement.last
        ? [statement]
        : [];
  });
  ownership.requireStable(pathsOf(text), whileOwed);
  ownership.requireRoom(region);
  const additions = [
    ...(isPlain ? [] : [{ side: "after", of: raisedAfter, line: raised } as const]),
    ...lowerings(ownership, `${flag} = False`),
  ];
  const prelude = [isPlain ? raised : `${flag} = False`];
  return [
    ...edits,
    writeTry(source, { region, prelude, clause: "finally:", cleanup: [`if ${flag}:`, source.step + text], additions }),
  ];
}
