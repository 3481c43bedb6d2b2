import type { NullStringUse, RuleContext } from "../../../analysis/api/database";
import type { Node } from "../../../analysis/api/ir";
import type { Span } from "../../../analysis/api/syntax";
import { Body } from "../../../fixes/cpp/body";
import { Rewrite } from "../../../fixes/cpp/rewrite";
import type { Layout } from "../../../fixes/edit/layout";
import { isInBlock } from "../../../fixes/edit/statements";
import type { Edit, Fix } from "../../../fixes/fix";
import { refuse, unlessRefused } from "../../../fixes/refusal";

const FALLBACK = '"unknown error"';

/** `use` is where the string is first read. */
export function supplyFallback(context: RuleContext, { lookup }: NullStringUse, use: Span): Fix[] {
  const body = new Body(context);
  const name = unlessRefused(() => targetOf(body, lookup));
  if (name === undefined) return [];
  const edits = unlessRefused(() => afterLookup(body, lookup, name)) ?? unlessRefused(() => atUse(body, use, name));
  return edits ? [{ title: `Fall back to ${FALLBACK} if \`${name}\` is null`, safety: "safe", edits }] : [];
}

function targetOf(body: Body, { instruction }: Node): string {
  const target = instruction.kind === "call" ? instruction.arguments.at(-1) : undefined;
  if (target?.kind !== "address" || !body.isWritten(target.syntax)) refuse("the string has no name");
  const name = body.textAt(body.syntax.span(target.syntax));
  if (!/^\w+(?:(?:\.|->)\w+)*$/.test(name)) refuse("the string has no plain name");
  const isCast = target.syntax.parent?.parent?.type !== "argument_list";
  if (isCast && !body.layout.isC) refuse("it may be a `char*`, which takes no literal");
  return name;
}

/** One test after the lookup serves every use. */
function afterLookup(body: Body, lookup: Node, name: string): Edit[] {
  const { layout } = body;
  const statement = body.statementOf(lookup);
  const isSimple = statement.form === "macro" || /^(?:expression_statement|declaration)$/.test(statement.syntax.type);
  if (!isSimple) refuse("the lookup is part of a condition");
  const isTested = body.writtenTokens.some(
    ({ text, start }) =>
      text === FALLBACK && layout.text.slice(statement.span.end, start).trimEnd().endsWith(`${name} =`),
  );
  if (isTested) refuse("it has a fallback already");
  const test = new RegExp(`[=!]= ${layout.null}`).test(layout.text) ? `${name} == ${layout.null}` : `!${name}`;
  const assignment = `${name} = ${FALLBACK};`;
  if (body.cfg.outline.specifiers.has("#define")) {
    if (!isInBlock(statement)) refuse("the lookup is the whole body of an if");
    return [addToMacro(layout, statement.span, `if (${test}) ${assignment}`)];
  }
  const rewrite = new Rewrite(body);
  rewrite.after(statement, layout.controlled(`if (${test})`, [assignment]));
  return rewrite.edits();
}

/** Adds a line to a macro's definition, with its backslash under the one above. */
function addToMacro(layout: Layout, { path, start, end }: Span, code: string): Edit {
  if (layout.text.charAt(end - 1) !== ";") refuse("the macro ends with the lookup");
  const lineEnd = layout.endOfLine(end);
  const line = layout.text.slice(layout.lineStart(end), lineEnd);
  if (!layout.startsLine(start) || !/^(?:\s|\/\*.*?\*\/)*\\$/.test(layout.text.slice(end, lineEnd)))
    return { path, start: end, end, text: ` ${code}` };
  const next = layout.text.slice(lineEnd + layout.lineEnd.length, layout.endOfLine(lineEnd + layout.lineEnd.length));
  const isAligned = /\s\s\\$/.test(line) || next.length === line.length;
  const added = layout.indentAt(start) + code;
  const fits = !isAligned || added.length + 2 <= line.length;
  const lines = fits
    ? [added]
    : added.split(/(?<=\)) /).map((part, at) => (at > 0 ? layout.indentAt(start) + layout.indentUnit : "") + part);
  const text = lines.map((one) => `${layout.lineEnd}${one.padEnd(isAligned ? line.length - 2 : 0)} \\`).join("");
  return { path, start: lineEnd, end: lineEnd, text };
}

function atUse(body: Body, use: Span, name: string): Edit[] {
  if (body.textAt(use) !== name) refuse("a macro uses the string");
  return [{ ...use, text: `(${name} ? ${name} : ${FALLBACK})` }];
}
