/** Puts lines into a destructor or a destroy function, or into a destructor of their own. */
import { lex } from "../../analysis/syntax/lexer";
import type { ClassOutline } from "../../analysis/syntax/outline-types";
import type { Edit } from "../finding";
import type { Body } from "../fixes/body";
import { looksLikeRelease } from "../fixes/debts/places";
import { refuse } from "../fixes/refusal";
import { Rewrite } from "../fixes/rewrite";
import { isInBlock, outwardFrom, type Statement } from "../fixes/statements";
import type { Layout } from "../fixes/text/layout";

/** Ahead of the other releases, as the last of them may end the context or free the struct. What `isIndependent` of them goes last. */
export function addToTeardown(body: Body, lines: readonly string[], isIndependent: boolean): Edit[] {
  const { layout, block } = body;
  const statements = body.statements.filter((statement) => statement.block === block);
  if (lex(layout.text, body.graph.outline.body).length === 2) return [fillEmptyBlock(body, lines)];
  if (block.type !== "compound_statement" || statements.length === 0) refuse("the destructor cannot be edited");
  const returnsEarly = body.graph.nodes.some(
    ({ instruction }) => instruction.kind === "return" && instruction.isExplicit,
  );
  const release = isIndependent && !returnsEarly ? undefined : body.graph.nodes.find(looksLikeRelease);
  const around = outwardFrom(release && body.around(release)).filter(
    (one) => isInBlock(one) && one.syntax.first > block.first,
  );
  // A destroy function may do everything under `if (object)`.
  const testsOnlyParameter = ({ span }: Statement): boolean =>
    body.graph.parameters.some(({ name }) =>
      new RegExp(`^if ?\\( ?${name}(?: != \\w+)? ?\\)`).test(layout.text.slice(span.start, span.end)),
    );
  const first = around.findLast((statement) => !testsOnlyParameter(statement));
  const last = statements.at(-1) as Statement;
  const rewrite = new Rewrite(body);
  if (first || last.syntax.type === "return_statement") rewrite.before(first ?? last, lines);
  else rewrite.after(last, lines);
  return rewrite.edits();
}

function fillEmptyBlock({ layout, graph }: Body, lines: readonly string[]): Edit {
  const { path, start, end } = graph.outline.body;
  const indent = layout.indentAt(graph.outline.nameSpan.start);
  const text = layout
    .indented(lines)
    .map((line) => layout.lineEnd + indent + line)
    .join("");
  const inside = layout.text.slice(start + 1, end - 1);
  return { path, start: start + 1 + inside.trimEnd().length, end: end - 1, text: text + layout.lineEnd + indent };
}

/** Beside the deleted copy constructor, or else at the end of the class, together with one. */
export function addDestructor(layout: Layout, owner: ClassOutline, lines: readonly string[]): Edit[] {
  const { text, path, lineEnd } = layout;
  if (owner.prototypes.some(({ name }) => name === `~${owner.name}`)) refuse("its destructor is defaulted");
  const { start, end } = owner.body;
  const deleted = new RegExp(`^[ \\t]*${owner.name} ?\\((?:const )?${owner.name}\\b[^()]*\\) = delete;`, "m").exec(
    text.slice(start, end),
  );
  const forbidsCopies = owner.prototypes.some(
    ({ name, specifiers }) => name === owner.name && specifiers.has("delete"),
  );
  if (!deleted && (forbidsCopies || !layout.startsLine(end - 1))) refuse("there is no place for a destructor");
  const at = deleted ? start + deleted.index : layout.lineStart(end - 1);
  const access = lex(text, { start, end: at }).findLast((token) => /^(?:public|protected|private)$/.test(token.text));
  const isStruct = /\bstruct\s+$/.test(text.slice(0, owner.nameSpan.start).slice(-20));
  if (access ? access.text !== "public" : !isStruct) refuse("the destructor would not be public");
  const { name } = owner;
  const destructor = layout.block(`~${name}()`, lines);
  const noCopies = [`${name}(const ${name}&) = delete;`, `${name}& operator=(const ${name}&) = delete;`];
  const members = deleted ? destructor : ["", ...layout.indented([...noCopies, ...destructor])];
  const added = members.map((line) => (line && layout.indentAt(at) + line) + lineEnd).join("");
  // Replacing the first character makes the fix of a second member wait, and add its line to this destructor.
  return [{ path, start: at, end: at + 1, text: added + text.charAt(at) }];
}
