/** The fixes that write a new release: in a handler, before an early exit, or in `finally`, under a flag if need be. */
import { isCall } from "../../../analysis/flow/search";
import type { SyntaxNode } from "../../../analysis/syntax/parser";
import { encloses, ancestorsOf, descendantsOf } from "../../../analysis/syntax/tree";
import type { Edit } from "../../finding";
import { refuse } from "../refusal";
import type { Course } from "./course";
import { contains, following, isLoop, isWithin, range, siblingsOf, statementOf, statementsAround } from "./statements";
import { writeTry, type TryBlock } from "./try-block";

function pathsOf(payment: string): Set<string> {
  return new Set(payment.slice(payment.indexOf("(")).match(/[A-Za-z_][\w.]*/g));
}

/** A release that the region's own exceptions run, and nothing else. */
export function releaseOnException(course: Course): Edit[] {
  const { debt, source, raisers, settlers } = course;
  const after = following(course.lastCheck ?? refuse("it is lost before it is known to be there"));
  const last =
    after.findLast((statement) => raisers.some((node) => encloses(statement, node))) ?? refuse("nothing raises");
  const region = after.filter(({ first }) => first <= last.first);
  const isCovered = debt.losses.every(({ steps }) => {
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
  const catchers = statementsAround(debt.statement).filter(({ type, children }) =>
    type === "with_statement"
      ? /suppress|[rR]aises/.test(source.textOf(children[0] as SyntaxNode))
      : children.some((one) => one.type === "except_clause"),
  );
  if (
    catchers.some(
      (outer) =>
        settlers.some(({ syntax }) => !encloses(outer, syntax)) ||
        (debt.outlivesOnPurpose && outer.type === "with_statement"),
    )
  )
    refuse("the function goes on after the exception");
  const { text, edits } = debt.payment();
  course.requireStable(pathsOf(text), region);
  course.requireRoom(region);
  return [...edits, writeTry(source, { region, clause: "except BaseException:", cleanup: [text, "raise"] })];
}

/** The release before each `return` that forgets it, where nothing raises. */
export function releaseBeforeExits(course: Course): Edit[] {
  const { context, debt, source, raisers, settlers } = course;
  const exits = [
    ...new Set(debt.losses.map(({ steps, by }) => (by === "return" ? steps.at(-1)?.node?.syntax : undefined))),
  ];
  const after = following(course.lastCheck ?? refuse("it is lost before it is known to be there"));
  if (raisers.length > 0 || settlers.length === 0 || exits.length > 2) refuse("a finally block serves better");
  const { text, edits } = debt.payment();
  const insertions = exits.map((exit) => {
    if (exit?.type !== "return_statement" || !isWithin(after, exit)) return refuse("it is lost at the end");
    const isOwedAlways = course.statesAt(exit).every((state) => debt.isOwed(state));
    const needsIt =
      context.graph.nodes.some((node) => isCall(node) && encloses(exit, node.syntax)) ||
      contains([exit], /^(?:subscript|attribute)$/);
    const hasFinally = ancestorsOf(exit).some(
      ({ children }) =>
        children.some(({ type }) => type === "finally_clause") && course.pathsIn(children.slice(-1)).has(debt.holder),
    );
    if (!isOwedAlways || needsIt || hasFinally) refuse("the return cannot do without it");
    course.requireStable(
      pathsOf(text),
      after.filter(({ first }) => first < exit.first),
    );
    const start = source.startOf(exit);
    return source.replace(start, start, [{ text: source.indentOf(exit) + text }, { text: "" }]);
  });
  return [...edits, ...insertions];
}

/** Where the flag is lowered: before a release, which may fail, and after a hand-over, which may not come about. */
function lowerings(course: Course, line: string): NonNullable<TryBlock["additions"]> {
  const statements = new Set(course.settlers.map(({ syntax }) => statementOf(syntax)));
  return [...statements].map((of) => {
    const own = course.settlers.filter(({ syntax }) => encloses(of, syntax));
    const staysOwed = course.statesAt(of, "exit").some((state) => course.debt.isOwed(state));
    const isPayment = own.every((node) => course.debt.isPaidBy(node) || isCall(node));
    if (
      staysOwed ||
      ((isPayment || of.type === "return_statement") && course.raisers.some((node) => encloses(of, node)))
    )
      refuse("it is settled only in part of a statement");
    return { side: isPayment || of.type !== "expression_statement" ? "before" : "after", of, line };
  });
}

function flagName({ source, debt }: Course): string {
  const subject = debt.holder.split(".").at(-1)?.replace(/^_+/, "");
  if (!subject) return source.newName(`restores_${debt.noun.split(" ").at(-1)}`);
  return source.newName(
    /[a-z][A-Z]/.test(subject) ? `owns${subject.charAt(0).toUpperCase()}${subject.slice(1)}` : `owns_${subject}`,
  );
}

export function releaseFinally(course: Course): Edit[] {
  const { debt, source, settlers } = course;
  if (debt.outlivesOnPurpose) refuse("it is meant to outlive the function");
  const uses = [...settlers.map(({ syntax }) => syntax), ...(debt.isForgotten ? course.lastUses : [])];
  if (uses.length === 0 && (debt.isAmbient || !debt.isForgotten)) refuse("it is made for the caller's sake");
  const top = course.outermostWith(uses);
  const loops = statementsAround(debt.statement).filter(isLoop);
  if (course.statesAt(debt.statement).some((state) => debt.isOwed(state))) {
    const earlier = siblingsOf(debt.statement).filter(({ last }) => last < debt.statement.first);
    if (loops.some((loop) => encloses(top, loop)) || course.pathsIn(earlier).has(debt.holder))
      refuse("a later round may use it");
  }
  const stillOwed = (statement: SyntaxNode): boolean => course.statesAt(statement).some((state) => debt.isOwed(state));
  const last = following(top).findLast(stillOwed) ?? top;
  const { text, edits } = debt.payment();
  const finals = range(top, last)
    .flatMap(descendantsOf)
    .filter(({ type }) => type === "finally_clause");
  if (finals.some((clause) => source.textOf(clause).includes(text))) refuse("one finally block has not been enough");
  const checked = course.lastCheck;
  const rest = following(top).filter(({ first }) => first <= last.first);

  if (top === debt.statement && checked && settlers.length === 0) {
    const region = rest.filter(({ first }) => first > checked.last);
    course.requireStable(pathsOf(text), region);
    if (course.isLeftIn(region)) {
      course.requireRoom(region);
      return [...edits, writeTry(source, { region, clause: "finally:", cleanup: [text] })];
    }
    const end = region.at(-1) ?? checked;
    const offset = source.endOf(end);
    course.requireRoom([end]);
    // It spans the stretch, so that the fixes of its neighbours wait for the next round.
    const start = source.startOf(debt.statement);
    return [
      ...edits,
      source.replace(start, offset, [...source.lines(start, offset), { text: source.indentOf(end) + text }]),
    ];
  }

  const flag = flagName(course);
  const raisedAfter = checked ?? debt.statement;
  if (
    !checked &&
    (!debt.holder ||
      debt.namedIn !== debt.statement ||
      debt.statement.type !== "expression_statement" ||
      course.isLeftIn([debt.statement]) ||
      !debt.nodes.every((node) => course.context.graph.notes.callees.has(node)))
  )
    refuse("nothing tells whether it was acquired");
  const raised = `${flag} = ${checked ? "True" : `${debt.holder} is not None`}`;
  const isPlain = top === debt.statement;
  const region = isPlain ? rest.filter(({ first }) => first > raisedAfter.last) : range(top, last);
  const whileOwed = range(top, last).flatMap(function owing(statement: SyntaxNode): SyntaxNode[] {
    if (statement.type === "expression_statement")
      return stillOwed(statement) && statement !== debt.statement && statement !== debt.namedIn ? [statement] : [];
    return /_statement$|_clause$|^block$/.test(statement.type)
      ? statement.children.flatMap(owing)
      : statement.first > debt.statement.last
        ? [statement]
        : [];
  });
  course.requireStable(pathsOf(text), whileOwed);
  course.requireRoom(region);
  const additions = [
    ...(isPlain ? [] : [{ side: "after", of: raisedAfter, line: raised } as const]),
    ...lowerings(course, `${flag} = False`),
  ];
  const prelude = [isPlain ? raised : `${flag} = False`];
  return [
    ...edits,
    writeTry(source, { region, prelude, clause: "finally:", cleanup: [`if ${flag}:`, source.step + text], additions }),
  ];
}
