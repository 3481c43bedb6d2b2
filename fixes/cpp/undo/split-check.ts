/**
 * A check that returns leaves no room for clean-up. So its call is made first, the status is tested by hand, and the
 * check then gets the status and reports it as before.
 */
import { ownSpelling } from "../../../analysis/api/database";
import type { Node } from "../../../analysis/api/ir";
import { isSuccessName, LIBRARIES } from "../../../analysis/api/models";
import { descendantsOf, encloses, lex, type Span, type SyntaxNode } from "../../../analysis/api/syntax";
import { isCompiledWith } from "../../edit/conditionals";
import type { Names } from "../../edit/names";
import { covers, isInBlock, type Statement } from "../../edit/statements";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { isEvaluatedOnce, readCheck } from "../checks";
import type { Rewrite } from "../rewrite";

interface FailureTest {
  readonly argument: Span;
  /** Undefined if the argument is a variable already. */
  readonly type: string | undefined;
  /** The check leaves for every status but these. */
  readonly tolerated: readonly string[];
  /** What it runs then. */
  readonly handler: SyntaxNode;
}

function statusType(call: Node | undefined): string | undefined {
  const callee = call?.instruction.kind === "call" ? call.instruction.callee : undefined;
  if (callee?.kind === "api") return callee.api.library.status?.type;
  const types = callee?.kind === "project" ? callee.candidates.map(({ returnType }) => returnType) : [];
  const names = new Set(types.map(({ name, indirections }) => (indirections === 0 ? name.join("::") : "")));
  const [name = ""] = names;
  return names.size === 1 && LIBRARIES.some(({ status }) => status?.type === name) ? name : undefined;
}

/** Refuses unless the check is `T s = (call); if (s != A && …) { …; leave; }`, or the same with no variable. */
export function failureTest(body: Body, statement: Statement): FailureTest {
  const { syntax, layout } = body;
  const argument = readCheck(body, statement)?.arguments[0] ?? refuse("a macro leaves from inside an expression");
  const nodes = descendantsOf(statement.syntax);
  const isArgument = (node: SyntaxNode): boolean =>
    syntax.token(node.first).site.start === argument.start && syntax.token(node.last).site.end === argument.end;
  const copies = nodes.filter(isArgument);
  const [given] = copies;
  const isVariable = /^\w+$/.test(body.textAt(argument));
  const start = given && syntax.token(given.first);
  const isPasted = start && !start.macro && !start.isRenamed && !body.textAt(argument).startsWith(start.text);
  if (!given || isPasted) refuse("the check changes its argument");
  if (!isVariable && !isEvaluatedOnce(body, given)) refuse("the check does not evaluate its argument exactly once");

  const leaving = body.nodesOf(statement).filter(({ instruction }) => /^(?:return|goto|throw)$/.test(instruction.kind));
  const test = nodes.find(
    (node) => node.type === "if_statement" && leaving.every((one) => one.syntax && encloses(node, one.syntax)),
  );
  const [condition, consequence] = ["condition", "consequence"].map((field) =>
    test?.children.find((child) => child.field === field),
  );
  const last = consequence?.type === "compound_statement" ? consequence.children.at(-1) : consequence;
  if (!test || !condition || !consequence || leaving.length !== 1 || leaving[0]?.syntax !== last)
    refuse("the check leaves in more than one way");
  const words = (first: number, end: number): string =>
    syntax.tokens
      .slice(first, end)
      .flatMap((token, at) =>
        first + at > given.first && first + at <= given.last ? [] : first + at === given.first ? "@" : token.text,
      )
      .filter((word) => !/^[(){]$|^do$/.test(word))
      .join(" ");
  const [, declaredType, variable = isVariable ? body.textAt(argument) : "@"] =
    /^(?:(?:const )?(\w+) )?(\w+) = @ ;$/.exec(words(statement.syntax.first, test.first)) ?? [];
  if (variable === "@" && words(statement.syntax.first, test.first) !== "") refuse("the check does more than test");
  const subject = `(?:${variable}|@)`;
  const statuses = words(condition.first, condition.last + 1)
    .split(" && ")
    .map((part) => {
      const [match, left, right] = new RegExp(`^(?:(\\w+) != )?${subject}(?: != (\\w+))?$`).exec(part) ?? [];
      return match === undefined ? refuse("the check's condition cannot be copied") : (left ?? right ?? "0");
    });
  if (!statuses.some((name) => name === "0" || isSuccessName(name))) refuse("the check's condition cannot be copied");
  // The check may go through a portability layer, or have a definition for each vendor.
  const inOwnSpelling = (name: string): string | undefined =>
    ownSpelling(body.project, name, syntax.tokensOf(statement.syntax).find(({ text }) => text === name) ?? start);
  const tolerated = statuses.map(
    (name) => inOwnSpelling(name) ?? (isSuccessName(name) ? "0" : refuse("the check's condition cannot be copied")),
  );
  if (isVariable) return { argument, type: undefined, tolerated, handler: consequence };
  const call = body.nodesOf(statement).findLast((node) => node.syntax === given && node.instruction.kind === "call");
  const known = statusType(call) ?? (declaredType === "auto" ? undefined : declaredType);
  const type = (known && inOwnSpelling(known)) ?? (layout.isC ? undefined : "auto");
  return { argument, type: type ?? refuse("the type of the status is unknown"), tolerated, handler: consequence };
}

/** Splits the checks of one function, which share a variable for each type of status where they can. */
export class CheckSplitter {
  private readonly namesByType = new Map<string, string>();
  private readonly declared: { readonly type: string; readonly name: string; readonly at: Statement }[] = [];

  constructor(
    private readonly body: Body,
    private readonly rewrite: Rewrite,
    private readonly names: Names,
  ) {}

  /** Statements come in the order of the text. `isMoved` tells of those that a new try block gives another scope. */
  split(statement: Statement, discharge: readonly string[], isMoved: boolean): void {
    const { body, rewrite } = this;
    const { argument, type, tolerated } = failureTest(body, statement);
    const earlier = this.declared.find(
      (one) =>
        one.type === type &&
        type !== "auto" &&
        isCompiledWith(body.layout.text, one.at.start, statement.start) &&
        covers({ entry: one.at.entry, exit: one.at.siblings.at(-1)?.exit ?? one.at.exit }, statement.entry),
    );
    const name = type === undefined ? body.textAt(argument) : (earlier?.name ?? this.nameFor(type));
    const isNew = type !== undefined && !earlier;
    const cannotDeclare =
      statement.hasLabel ||
      statement.block.type === "case_statement" ||
      (!body.layout.isC && body.isJumpedOver(statement));
    // An `#if` branch is no scope, so what it declares would clash with a declaration after it.
    const isInBranch = !isCompiledWith(
      body.layout.text,
      statement.start,
      body.syntax.outerSpan(body.scopeAround(statement.block)).start,
    );
    const isEnclosed = isNew && isInBlock(statement) && (cannotDeclare || isMoved || isInBranch);
    if (isNew && isInBlock(statement) && !isEnclosed) this.declared.push({ type, name, at: statement });
    const call = body.textAt(argument);
    if (
      lex(call, { only: "comment" }).some(({ text }) => text.startsWith("//")) ||
      lex(call, { only: "directive" }).length > 0
    )
      refuse("the call cannot be moved");
    const evaluation =
      type === undefined ? [] : [`${isNew ? `${type} ` : ""}${name} = ${call.replace(/\s*[\r\n]\s*/g, " ")};`];
    const condition = tolerated.map((status) => `${name} != ${status}`).join(" && ");
    rewrite.before(statement, [...evaluation, ...body.layout.controlled(`if (${condition})`, discharge)], {
      isEnclosed,
      isExclusive: true,
      isUnderComments: true,
    });
    if (type === undefined) return;
    const opening = body.layout.text.slice(0, argument.start).trimEnd().length;
    rewrite.replace(
      {
        start: /[\r\n]/.test(body.layout.text.slice(opening, argument.start)) ? opening : argument.start,
        end: argument.end,
      },
      name,
    );
  }

  private nameFor(type: string): string {
    const library = /^(?:[A-Z]{2}(?=[a-z])|[a-z]+)/.exec(type)?.[0].toLowerCase() ?? "call";
    const name = this.namesByType.get(type) ?? this.names.take("status", this.names.extend(library, "status"));
    if (type !== "auto") this.namesByType.set(type, name);
    return name;
  }
}
