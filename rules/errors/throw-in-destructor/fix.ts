import type { CfgContext } from "../../../analysis/api/database";
import { apiOf, type CallNode } from "../../../analysis/api/ir";
import { layoutOf } from "../../../fixes/cpp/body";
import { checkMacroFor } from "../../../fixes/cpp/checks-in-use";
import { textAt } from "../../../fixes/edit/editing";
import { covers, isInBlock, readStatements, type Statement } from "../../../fixes/edit/statements";
import type { Fix } from "../../../fixes/fix";

/** The project's own check that reports a failure and carries on, in place of the one that throws. */
function useQuietCheck(context: CfgContext, node: CallNode): Fix[] {
  const { cfg, path, text } = context;
  const library = apiOf(node)?.library;
  const { span } = readStatements(cfg, text).findLast((one) => covers(one, node)) ?? node;
  const used = /^(\w+)\s*\(\s*$/.exec(text.slice(span.start, node.span.start))?.[1];
  const isAlone = /^\s*\)\s*;?$/.test(text.slice(node.span.end, span.end));
  const name = library && isAlone && checkMacroFor(context, library, node, "continue");
  if (!name || !used) return [];
  const edits = [{ path, start: span.start, end: span.start + used.length, text: name }];
  return [{ title: `Check it with ${name}, which does not throw`, safety: "safe", edits }];
}

function canBeWrapped({ cfg, text }: CfgContext, statement: Statement): boolean {
  const { syntax, span, hasLabel, prefix } = statement;
  // A declaration would end with the block. Indenting would change a string or a macro that spans lines.
  if (/^(?:declaration|return_statement)$/.test(syntax.type) || hasLabel || prefix) return false;
  if (/^\s*#|\\\r?\n|R"/m.test(textAt(text, span))) return false;
  return !cfg.nodes.some((node) => covers(statement, node) && node.instruction.kind === "goto");
}

/** Each statement gets a handler of its own, so that the releases after it still run. */
function catchIt(context: CfgContext, node: CallNode): Fix[] {
  const { project, path, text, cfg } = context;
  const statement = readStatements(cfg, text).findLast(
    (one) => one.form !== "opaque" && isInBlock(one) && covers(one, node),
  );
  const layout = layoutOf(project, path);
  if (!statement || !canBeWrapped(context, statement)) return [];
  const { start, end } = statement.span;
  const lineEnd = layout.startsLine(start) ? layout.endOfLineAfter(end) : undefined;
  const title = "Catch the exception, and carry on";
  if (lineEnd === undefined)
    return [
      {
        title,
        safety: "safe",
        edits: [{ path, start, end, text: `try { ${text.slice(start, end)} } catch (...) {}` }],
      },
    ];
  const indent = layout.indentAt(start);
  const body = text
    .slice(start, lineEnd)
    .split(layout.lineEnd)
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  const lines = [
    ...layout.opening("try"),
    ...layout.indented(body),
    ...layout.catchAll(["// An exception must not leave this function."]),
  ];
  return [{ title, safety: "safe", edits: [{ path, start, end: lineEnd, text: lines.join(layout.lineEnd + indent) }] }];
}

export function keepFromThrowing(context: CfgContext, node: CallNode): Fix[] {
  return [...useQuietCheck(context, node), ...catchIt(context, node)];
}
