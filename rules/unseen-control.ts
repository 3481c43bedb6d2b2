/** A macro or function out of sight may decide whether code runs, or never come back. */
import type { Graph, Node } from "../analysis/flow/graph";
import { isCall, type CallNode } from "../analysis/flow/search";
import { isNoexcept } from "../analysis/project/failures";
import type { Project } from "../analysis/project/project";
import { isPythonGraph } from "../analysis/python/notes";
import { looksLikeMacro } from "../analysis/syntax/declarators";
import { fieldOf, type SyntaxNode } from "../analysis/syntax/parser";
import { ancestorsOf } from "../analysis/syntax/tree";
import type { Exit } from "../analysis/walk/function-facts";

const ONLY_TELLS = /log|warn|print|trace|debug|info/i;
const ENDS_BY_NAME = /fatal|panic|unreachable|(?:^|_)(?:die|abort)$|^v?errx?$/i;
const ENDING_ARGUMENT = /^(?:\w*FATAL|SIG(?:ABRT|KILL))$/;

const OPENS_TRY = /(?:^|_)(?:BEGIN|TRY|HANDLE_\w*(?:ERROR|EXCEPTION)S)(?:_|$)/;
const CLOSES_TRY = /(?:^|_)(?:END|CATCH)(?:_|$)/;

/** A pair of macros out of sight, such as `API_BEGIN()` and `API_END()`, may be a try block. */
function mayCatchUnseen({ syntax: { tokens } }: Graph): boolean {
  const isLike = (pattern: RegExp, at: number): boolean => {
    const { text = "" } = tokens[at] ?? {};
    return looksLikeMacro(text) && pattern.test(text) && /^[;{}]$/.test(tokens[at - 1]?.text ?? "");
  };
  const first = tokens.findIndex((_, at) => isLike(OPENS_TRY, at));
  return first >= 0 && tokens.some((_, at) => at > first && isLike(CLOSES_TRY, at));
}

export function endsProcessOnThrow(project: Project, graph: Graph): boolean {
  return isNoexcept(project, graph) && !mayCatchUnseen(graph);
}

/** The function out of sight whose call the statement starts with. */
function unseenCallAt(nodes: readonly Node[], { first }: SyntaxNode): CallNode | undefined {
  const call = nodes
    .filter(isCall)
    .find(({ syntax, instruction }) => syntax?.first === first && instruction.callee.kind === "unknown");
  return call?.instruction.receiver ? undefined : call;
}

/**
 * The path leaves by a jump that only quiets the compiler, as in `LOG(FATAL) << …; return nullptr;`, or by an exception
 * that its function may not throw.
 */
export function endsProcess(project: Project, graph: Graph, { by, steps }: Exit): boolean {
  if (by === "throw" && !isPythonGraph(graph) && endsProcessOnThrow(project, graph)) return true;
  return steps.some(({ kind, node }) => {
    const jump = kind === "returns" || kind === "jumps" ? node?.syntax : undefined;
    const siblings = jump?.parent?.children ?? [];
    const before = jump && siblings[siblings.indexOf(jump) - 1];
    return before?.type === "expression_statement" && endsProcessByName(graph, before);
  });
}

function endsProcessByName({ syntax, nodes, statements }: Graph, statement: SyntaxNode): boolean {
  const range = [statement, ...ancestorsOf(statement)].map((outer) => statements.get(outer)).find(Boolean);
  const call = range && unseenCallAt(nodes.slice(range.entry.index, range.exit.index), statement);
  if (!call) return false;
  const { name, arguments: values, callee } = call.instruction;
  const [first] = fieldOf(call.syntax, "arguments")?.children ?? [];
  if (callee.kind === "unknown" && callee.isCheck)
    return values[0]?.kind === "constant" && /^(?:false|0)$/.test(first ? syntax.word(first) : "");
  // `FATAL_IF(x)` may well come back.
  const isSure = ENDS_BY_NAME.test(name) && !/_(?:if|unless|on)(?:_|$)/i.test(name);
  return isSure || (values.length === 1 && first !== undefined && ENDING_ARGUMENT.test(syntax.token(first.last).text));
}

/** Whether something out of sight may keep a run that passes the first node from coming to the second. */
export function mayBeKeptApart(graph: Graph, first: Node, second: Node): boolean {
  const shared = new Set(ancestorsOf(second.syntax));
  const around = first.syntax ? [first.syntax, ...ancestorsOf(first.syntax)] : [];
  return around.some((outer) => !shared.has(outer) && (isInHandsOfMacro(graph, outer) || mayEndInExit(graph, outer)));
}

/** A later argument of a macro, as in `ON_ERROR(call, cleanUp())`, or the block after one: `SECTION("a") {…}`. */
function isInHandsOfMacro({ syntax }: Graph, node: SyntaxNode): boolean {
  const siblings = node.parent?.children ?? [];
  const before = siblings[siblings.indexOf(node) - 1];
  if (!before || !node.parent) return false;
  if (node.parent.type === "argument_list") return looksLikeMacro(syntax.token(node.parent.first - 1).text);
  // The semicolon that the parser was given has the place of the token before it.
  const lacksSemicolon = syntax.token(before.last).spelled === syntax.token(before.last - 1).spelled;
  return node.type === "compound_statement" && before.type === "expression_statement" && lacksSemicolon;
}

/** One side of an `if`, whose last statement is such as `die("…")`, `LOG(FATAL) << …` or `Py_RETURN_NONE`. */
function mayEndInExit({ syntax, nodes }: Graph, side: SyntaxNode): boolean {
  const isSide = side.type === "compound_statement" && /^(?:if_statement|else_clause)$/.test(side.parent?.type ?? "");
  const last = isSide ? side.children.at(-1) : undefined;
  const [expression] = last?.type === "expression_statement" ? last.children : [];
  if (!expression) return false;
  if (expression.type === "identifier") return true;
  const call = unseenCallAt(nodes, expression);
  if (!call?.syntax) return false;
  const [firstArgument] = fieldOf(call.syntax, "arguments")?.children ?? [];
  // A check of another call comes back unless that fails too.
  if (firstArgument?.type === "call_expression" && looksLikeMacro(call.instruction.name)) return false;
  const isFatal = syntax.tokensOf(call.syntax).some(({ text }) => /fatal/i.test(text));
  return isFatal || !ONLY_TELLS.test(call.instruction.name);
}
