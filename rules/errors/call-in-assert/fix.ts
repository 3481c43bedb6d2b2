import { spellingBeside, type CfgContext } from "../../../analysis/api/database";
import { isCall, type CallNode } from "../../../analysis/api/ir";
import { wordsOf, type ApiFunction } from "../../../analysis/api/models";
import { layoutOf } from "../../../fixes/cpp/body";
import { insertion, namesFor, statementAround, textAt } from "../../../fixes/edit/editing";
import { covers } from "../../../fixes/edit/statements";
import { writtenSpan } from "../../../fixes/edit/written";
import type { Fix } from "../../../fixes/fix";

export function takeCallOut(context: CfgContext, node: CallNode, api: ApiFunction): Fix[] {
  const { project, cfg, path, text } = context;
  const statement = statementAround(cfg, text, node);
  const call = writtenSpan(cfg.syntax, text, node.syntax);
  if (statement?.form !== "macro" || !call) return [];
  // A jump must not cross the new variable's initialization.
  if (statement.block.type === "case_statement" || cfg.nodes.some(({ instruction }) => instruction.kind === "goto"))
    return [];
  // The call must be the first thing that the assertion does, whatever its condition.
  const earlier = cfg.nodes.filter((other) => covers(statement, other) && other.index < node.index);
  if (earlier.some((other) => isCall(other) || other.instruction.kind === "branch")) return [];
  const layout = layoutOf(project, path);
  const [start, end] = [statement.start, statement.span.end];
  const lineEnd = layout.endOfLineAfter(end);
  if (!layout.startsLine(start) || lineEnd === undefined || !api.library.status) return [];
  const type = spellingBeside(project, cfg, node, api.library.status.type) ?? (layout.isC ? "int" : "auto");

  // Named by its place among the function's calls, so that fixes made together never declare a name twice.
  const names = namesFor(context, [cfg.outline.name, ...cfg.parameters.map(({ name }) => name)]);
  const isAsserted = (other: CallNode): boolean =>
    !!other.syntax && cfg.syntax.outerSpan(other.syntax).start < other.span.start;
  const before = cfg.nodes.filter(isCall).filter((other) => other.index < node.index && isAsserted(other));
  const stemOf = (call: string): string => names.join([...wordsOf(call).slice(1), "status"]);
  const stem = stemOf(api.name);
  for (const other of before) if (stemOf(other.instruction.name) === stem) names.take(stem);
  const name = names.take(stem);
  const newLine = layout.lineEnd + layout.indentAt(start);
  const edits = [
    insertion(path, start, `const ${type} ${name} = ${textAt(text, call)};${newLine}`),
    { ...call, text: name },
    insertion(path, lineEnd, `${newLine}(void)${name};`),
  ];
  return [{ title: "Take the call out of the assertion", safety: "safe", edits }];
}
