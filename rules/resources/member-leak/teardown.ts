/** Puts lines into a destructor or a destroy function, or into a destructor of their own. */
import { symbolOf } from "../../../analysis/api/database";
import { apiOf, isCall, valuesIn, type Node } from "../../../analysis/api/ir";
import { isDecrementName } from "../../../analysis/api/models";
import { ancestorsOf, fieldOf, lex, type ClassOutline, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Body } from "../../../fixes/cpp/body";
import { looksLikeRelease } from "../../../fixes/cpp/obligations/places";
import { Rewrite } from "../../../fixes/cpp/rewrite";
import type { Layout } from "../../../fixes/edit/layout";
import { covers, outwardFrom, type Statement } from "../../../fixes/edit/statements";
import type { Edit } from "../../../fixes/fix";
import { refuse } from "../../../fixes/refusal";

/** The last statement that counts a user off. What comes before it runs for every user, and not just for the last. */
function countdownIn(body: Body): Statement | undefined {
  return body.statements.findLast(({ syntax, form }) => {
    const own = syntax.type === "if_statement" ? fieldOf(syntax, "condition") : syntax;
    const isInLoop = ancestorsOf(syntax).some(({ type }) => /^(?:for|while)_/.test(type));
    const isSimple = form === "macro" || /^(?:if_statement|expression_statement|declaration)$/.test(syntax.type);
    return (
      own &&
      isSimple &&
      !isInLoop &&
      body.syntax.tokensOf(own).some(({ text }) => text === "--" || text === "-=" || isDecrementName(text))
    );
  });
}

/** The statement that holds the first release, inside the tests that decide whether anything is released. */
function startOfReleases(body: Body, releases: readonly Node[]): Statement | undefined {
  const [first] = releases;
  const released = first && isCall(first) ? first.instruction.arguments.map(symbolOf) : [];
  const isParameter = (name: string): boolean => body.cfg.parameters.some((parameter) => parameter.name === name);
  const decidesForAll = (statement: Statement): boolean => {
    const { syntax, form } = statement;
    const condition = form === "written" && syntax.type === "if_statement" ? fieldOf(syntax, "condition") : undefined;
    const branch = body.cfg.statements.get(fieldOf(syntax, "consequence") ?? syntax) ?? statement;
    const words = condition ? body.syntax.tokensOf(condition).map(({ text }) => text) : [];
    // `if (stream) destroy(stream)` concerns one member, where `if (object)` concerns all.
    const testsMember = words.some((word) => released.includes(word) && !isParameter(word));
    return condition !== undefined && !testsMember && releases.every((node) => covers(branch, node));
  };
  return outwardFrom(first && body.around(first))
    .filter(({ syntax }) => syntax.first > body.block.first)
    .findLast((one) => !decidesForAll(one) && (one.syntax.type !== "compound_statement" || one.form !== "written"));
}

/** Ahead of the other releases, as the last of them may end the context or free the struct. What `isIndependent` of them goes last. */
export function addToTeardown(body: Body, lines: readonly string[], isIndependent: boolean): Edit[] {
  const { layout, block } = body;
  const statements = body.statements.filter((statement) => statement.block === block);
  if (lex(layout.text, body.cfg.outline.body).length === 2) return [fillEmptyBlock(body, lines)];
  if (block.type !== "compound_statement" || statements.length === 0) refuse("the destructor cannot be edited");
  const returnsEarly = body.cfg.nodes.some(
    ({ instruction }) => instruction.kind === "return" && instruction.isExplicit,
  );
  const countdown = countdownIn(body);
  const releases = body.cfg.nodes.slice(countdown?.entry.index).filter(looksLikeRelease);
  const start = startOfReleases(body, releases);
  const isForLastUser =
    start && countdown && start.entry.index > countdown.entry.index && (returnsEarly || start.block !== block);
  if (countdown && !isForLastUser) refuse("it counts its users, and nothing shows where the last one releases");
  const first = isIndependent && !returnsEarly && start?.block === block ? undefined : start;
  const last = statements.at(-1) as Statement;
  const rewrite = new Rewrite(body);
  if (first || last.syntax.type === "return_statement") rewrite.before(first ?? last, lines);
  else rewrite.after(last, lines);
  return rewrite.edits();
}

/** For a teardown that only lends the member to the library, as when it waits for a stream. */
export function addAfterLastUse(body: Body, lines: readonly string[], field: string): Edit[] {
  const { cfg, block, syntax } = body;
  const namesIt = (node: SyntaxNode): boolean => syntax.tokensOf(node).some(({ text }) => text === field);
  const users = body.statements.filter((statement) => statement.block === block && namesIt(statement.syntax));
  const last = users.at(-1) ?? refuse("the teardown uses it in code that was not read");
  const upToLast = cfg.nodes.slice(0, last.exit.index);
  const isLibraryCall = (node: Node): boolean => {
    const api = apiOf(node);
    return api !== undefined && !api.isTeardown && api.releases.length === 0;
  };
  const uses = upToLast.filter(({ instruction }) =>
    valuesIn(instruction).some(
      (value) => "place" in value && value.place.kind === "field" && value.place.name === field,
    ),
  );
  if (uses.length === 0 || !uses.every(isLibraryCall)) refuse("the teardown may hand it on");
  const isSpelledLater = body.writtenTokens.some(({ text, start }) => text === field && start >= last.span.end);
  if (isSpelledLater || last.form === "opaque" || body.hasLabels) refuse("the teardown still uses it");
  const isOwnCall = ({ instruction }: Node): boolean =>
    instruction.kind === "call" &&
    instruction.callee.kind === "project" &&
    instruction.callee.candidates.some(({ mentions }) => mentions.has(field));
  if (cfg.nodes.slice(last.exit.index).some(isOwnCall)) refuse("the teardown still uses it");
  // A release before it may have ended the context, or freed the struct.
  if (upToLast.some(looksLikeRelease) || !body.after([last.entry]).has(last.exit))
    refuse("its last use comes too late");
  if (countdownIn(body)) refuse("it counts its users, and only the last may release");
  const rewrite = new Rewrite(body);
  rewrite.after(last, lines);
  return rewrite.edits();
}

function fillEmptyBlock({ layout, cfg }: Body, lines: readonly string[]): Edit {
  const { path, start, end } = cfg.outline.body;
  const indent = layout.indentAt(cfg.outline.nameSpan.start);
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
