/** An unresolved macro or function may decide whether code runs, or never come back. */
import type { Exit } from "../engine/exits";
import type { Cfg, Node } from "../ir/cfg";
import { isCall, type CallNode } from "../ir/search";
import {
  closesTryByName,
  hasFatalWord,
  isFatalArgument,
  isFatalName,
  isLoggerName,
  opensTryByName,
} from "../models/naming";
import { looksLikeMacro } from "../models/words";
import { fieldOf, type SyntaxNode } from "../syntax/parser";
import { ancestorsOf } from "../syntax/tree";
import { isNoexcept } from "./failures";
import type { Project } from "./project";

/** An unresolved pair of macros, such as `API_BEGIN()` and `API_END()`, may be a try block. */
function mayCatchUnresolved({ syntax: { tokens } }: Cfg): boolean {
  const isLike = (fits: (name: string) => boolean, at: number): boolean => {
    const { text = "" } = tokens[at] ?? {};
    return looksLikeMacro(text) && fits(text) && /^[;{}]$/.test(tokens[at - 1]?.text ?? "");
  };
  const first = tokens.findIndex((_, at) => isLike(opensTryByName, at));
  return first >= 0 && tokens.some((_, at) => at > first && isLike(closesTryByName, at));
}

export function endsProcessOnThrow(project: Project, cfg: Cfg): boolean {
  return isNoexcept(project, cfg) && !mayCatchUnresolved(cfg);
}

/** The unresolved function whose call the statement starts with. */
function unresolvedCallAt(nodes: readonly Node[], { first }: SyntaxNode): CallNode | undefined {
  const call = nodes
    .filter(isCall)
    .find(({ syntax, instruction }) => syntax?.first === first && instruction.callee.kind === "unknown");
  return call?.instruction.receiver ? undefined : call;
}

/** The call that threw is followed, with no branch in between, by one that ends the process. */
function precedesExit(call: Node | undefined): boolean {
  let node = call && isCall(call) ? call.next : undefined;
  while (
    node &&
    node.index > (call?.index ?? 0) &&
    !/^(?:terminate|branch|return|throw)$/.test(node.instruction.kind)
  ) {
    if (node.next && node.next.index <= node.index) return false;
    node = node.next;
  }
  return node?.instruction.kind === "terminate";
}

/**
 * The path leaves by a jump that only quiets the compiler, as in `LOG(FATAL) << …; return nullptr;`, or by an exception
 * that its function may not throw.
 */
export function endsProcess(project: Project, cfg: Cfg, { by, steps }: Exit): boolean {
  if (by === "throw" && project.languageOf(cfg).hasDestructors && endsProcessOnThrow(project, cfg)) return true;
  if (by === "throw" && precedesExit(steps.findLast(({ kind }) => kind === "throws")?.node)) return true;
  return steps.some(({ kind, node }) => {
    const jump = kind === "returns" || kind === "jumps" ? node?.syntax : undefined;
    const siblings = jump?.parent?.children ?? [];
    const before = jump && siblings[siblings.indexOf(jump) - 1];
    return before?.type === "expression_statement" && endsProcessByName(cfg, before);
  });
}

function endsProcessByName({ syntax, nodes, statements }: Cfg, statement: SyntaxNode): boolean {
  const range = [statement, ...ancestorsOf(statement)].map((outer) => statements.get(outer)).find(Boolean);
  const call = range && unresolvedCallAt(nodes.slice(range.entry.index, range.exit.index), statement);
  if (!call) return false;
  const { name, arguments: values, callee } = call.instruction;
  const [first] = fieldOf(call.syntax, "arguments")?.children ?? [];
  if (callee.kind === "unknown" && callee.isCheck)
    return values[0]?.kind === "constant" && /^(?:false|0)$/.test(first ? syntax.word(first) : "");
  return (
    isFatalName(name) || (values.length === 1 && first !== undefined && isFatalArgument(syntax.token(first.last).text))
  );
}

/** Whether something unresolved may keep a run that passes the first node from coming to the second. */
export function mayBeKeptApart(cfg: Cfg, first: Node, second: Node): boolean {
  const shared = new Set(ancestorsOf(second.syntax));
  const around = first.syntax ? [first.syntax, ...ancestorsOf(first.syntax)] : [];
  return around.some((outer) => !shared.has(outer) && (isInHandsOfMacro(cfg, outer) || mayEndInExit(cfg, outer)));
}

/** A later argument of a macro, as in `ON_ERROR(call, cleanUp())`, or the block after one: `SECTION("a") {…}`. */
function isInHandsOfMacro({ syntax }: Cfg, node: SyntaxNode): boolean {
  const siblings = node.parent?.children ?? [];
  const before = siblings[siblings.indexOf(node) - 1];
  if (!before || !node.parent) return false;
  if (node.parent.type === "argument_list") return looksLikeMacro(syntax.token(node.parent.first - 1).text);
  // The semicolon that the parser was given has the place of the token before it.
  const lacksSemicolon = syntax.token(before.last).spelled === syntax.token(before.last - 1).spelled;
  return node.type === "compound_statement" && before.type === "expression_statement" && lacksSemicolon;
}

/** One side of an `if`, whose last statement is such as `die("…")`, `LOG(FATAL) << …` or `Py_RETURN_NONE`. */
function mayEndInExit({ syntax, nodes }: Cfg, side: SyntaxNode): boolean {
  const isSide = side.type === "compound_statement" && /^(?:if_statement|else_clause)$/.test(side.parent?.type ?? "");
  const last = isSide ? side.children.at(-1) : undefined;
  const [expression] = last?.type === "expression_statement" ? last.children : [];
  if (!expression) return false;
  if (expression.type === "identifier") return true;
  const call = unresolvedCallAt(nodes, expression);
  if (!call?.syntax) return false;
  const [firstArgument] = fieldOf(call.syntax, "arguments")?.children ?? [];
  // A check of another call comes back unless that fails too.
  if (firstArgument?.type === "call_expression" && looksLikeMacro(call.instruction.name)) return false;
  const isFatal = syntax.tokensOf(call.syntax).some(({ text }) => hasFatalWord(text));
  return isFatal || !isLoggerName(call.instruction.name);
}
