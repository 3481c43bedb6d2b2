/** Rewrites one method for members that have become owners. */
import { isCall } from "../../../analysis/api/ir";
import { fieldOf } from "../../../analysis/api/syntax";
import type { Names } from "../../edit/names";
import { isInBlock, neighbour, outwardFrom, type Statement } from "../../edit/statements";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { isEvaluatedOnce } from "../checks";
import { isBareCall } from "../guard/scope-guard";
import type { Rewrite } from "../rewrite";
import type { Use } from "./uses";

export interface Member {
  readonly name: string;
  /** As it was declared. */
  readonly type: string;
}

function isInside({ span }: Use, statement: Statement): boolean {
  return statement.span.start <= span.start && span.end <= statement.span.end;
}

function statementAround(body: Body, use: Use): Statement | undefined {
  return body.statements.findLast((statement) => isInside(use, statement));
}

/** The member stays empty until the statement is over, so nothing in it may look there. */
function fillThroughLocal(
  body: Body,
  rewrite: Rewrite,
  names: Names,
  member: Member,
  fill: Use,
  uses: readonly Use[],
): void {
  const { layout, cfg } = body;
  const statement = statementAround(body, fill);
  const isOwn = fill.kind === "fill" && cfg.nodes.includes(fill.call);
  if (!statement || !isOwn || body.isJumpedOver(statement) || statement.hasLabel)
    refuse("no local can be declared there");
  const { form, syntax } = statement;
  const isSimple = form === "macro" || /^(?:expression_statement|declaration)$/.test(syntax.type);
  const isTest = syntax.type === "if_statement" && !fieldOf(syntax, "alternative");
  const callsMethod = body
    .nodesOf(statement)
    .filter(isCall)
    .some(
      ({ instruction: { receiver } }) =>
        receiver?.kind === "read" && receiver.place.kind === "variable" && receiver.place.variable.role === "this",
    );
  if (!(isSimple || isTest) || callsMethod || uses.some((use) => use !== fill && isInside(use, statement)))
    refuse("the statement that fills it may use it");
  const bare = member.name.replace(/^(?:m_|_)(?=[a-z])|_$/g, "");
  const local = names.take(names.extend("new", bare));
  rewrite.before(statement, [`${layout.declare(member.type, local)} = ${layout.null};`], { isUnderComments: true });
  rewrite.replace(fill.span, local);
  rewrite.after(statement, [`${body.textAt(fill.span)}.reset(${local});`]);
}

/** Where the code releases it only sometimes, something else may own it the other times. */
function requireSureRelease(body: Body, release: Use, uses: readonly Use[]): Statement {
  const statement = statementAround(body, release) ?? refuse("the statement cannot be edited");
  const testsOnlyIt = ({ syntax }: Statement): boolean => {
    const condition = syntax.type === "if_statement" ? fieldOf(syntax, "condition") : undefined;
    const words = condition && body.textAt(body.syntax.span(condition)).replace(/\s|this->/g, "");
    const isAsked = new RegExp(`^\\(${body.textAt(release.span).replace("this->", "")}(?:!=(?:nullptr|NULL))?\\)$`);
    return isAsked.test(words ?? "") && !fieldOf(syntax, "alternative");
  };
  const isSure = outwardFrom(statement.parent).every(
    (one) => one.syntax.type === "compound_statement" || testsOnlyIt(one),
  );
  const mayLeaveFirst = body.statements.some(
    ({ syntax, span }) => /^(?:return|goto)_/.test(syntax.type) && span.start < statement.span.start,
  );
  const isOwn = release.kind === "release" && body.cfg.nodes.includes(release.call);
  if (!isSure || !isOwn || (mayLeaveFirst && body.cfg.role === "destructor")) refuse("it is released only sometimes");
  // It is null afterwards, where it used to keep its value.
  const next = uses.slice(uses.indexOf(release) + 1).find(({ kind }) => kind !== "clear");
  if (next && next.kind !== "fill") refuse("it is named after its release");
  return statement;
}

/** Null releases what an owner holds, so it must hold nothing there. */
function requireEmpty(body: Body, clear: Use, uses: readonly Use[]): void {
  const earlier = uses.slice(0, uses.indexOf(clear));
  const statement = statementAround(body, clear);
  const previous = statement && isInBlock(statement) ? neighbour(statement, -1) : undefined;
  const last = earlier.at(-1);
  const isReleased = last?.kind === "release" && previous !== undefined && isInside(last, previous);
  const isFresh =
    body.cfg.role === "constructor" && !body.cfg.delegates && earlier.every(({ kind }) => kind === "clear");
  if (!isReleased && !isFresh) refuse("it is cleared where it may have been handed on");
}

export function rewriteUses(body: Body, rewrite: Rewrite, names: Names, member: Member, uses: readonly Use[]): void {
  for (const use of uses) {
    const text = body.textAt(use.span);
    if (use.kind === "read") rewrite.replace(use.span, `${text}.get()`);
    else if (use.kind === "fill") fillThroughLocal(body, rewrite, names, member, use, uses);
    else if (use.kind === "clear") {
      requireEmpty(body, use, uses);
      // `NULL` suits two of the owner's constructors.
      if (use.value) rewrite.replace(body.syntax.token(use.value.first).site, "nullptr");
    } else if (use.kind === "release") {
      const statement = requireSureRelease(body, use, uses);
      if (isBareCall(statement, use.call)) rewrite.replace(statement.span, `${text}.reset();`);
      else if (isEvaluatedOnce(body, use.syntax)) rewrite.replace(use.span, `${text}.release()`);
      else refuse("its release may be evaluated twice");
    }
  }
}
