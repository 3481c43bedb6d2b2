/** The line of a class that declares a private handle. */
import type { Project } from "../../../analysis/api/database";
import { looksLikeMacro } from "../../../analysis/api/models";
import { lex, splitAtCommas, type ClassOutline, type Span, type Token } from "../../../analysis/api/syntax";
import { refuse } from "../../refusal";
import { templateHeadOf } from "../guard/nameable";
import { declarationOfMember } from "../obligations/initial";
import { expandSpecifiers } from "../specifiers";

export interface Declarator {
  readonly name: string;
  /** With its stars. */
  readonly type: string;
  /** Its own declaration, as it would stand alone. */
  readonly alone: string;
}

export interface Declaration {
  /** With its semicolon. */
  readonly span: Span;
  /** Of the member's name. */
  readonly offset: number;
  readonly declarators: readonly Declarator[];
}

const DECLARATION = /^((?:\w+(?:::\w+)* +)*?\w+(?:::\w+)*)(?= *\*| +\w+ *(?:$|[={])) */;
const DECLARATOR = /^((?:\* *)*)(\w+) *(?:$|[={])/;
const SPECIFIER = /\b(?:static|mutable|const|volatile|inline|thread_local|_\w+|[A-Z_]+ \w)/;

/** Nothing but the class's own methods can name the member. */
function requirePrivate(project: Project, owner: ClassOutline, tokens: readonly Token[], offset: number): void {
  let depth = 0;
  const own = tokens.filter(({ text }) => (depth += Number(text === "{") - Number(text === "}")) === 1);
  const access = own.findLast(({ text, start }) => start < offset && /^(?:public|protected|private)$/.test(text));
  const head = project.files.text.get(owner.body.path)?.slice(0, owner.nameSpan.start) ?? "";
  if (access ? access.text !== "private" : !/\bclass\s+(?:\w+\s+)?$/.test(head.slice(-80))) refuse("it is not private");
  const macros = own.filter(({ text }, at) => looksLikeMacro(text) && own[at + 1]?.text === "(");
  const { words, hasUnresolved } = expandSpecifiers(
    project,
    macros.map(({ text }) => text),
  );
  if (hasUnresolved || words.has("friend") || own.some(({ text }) => text === "friend"))
    refuse("the class has friends");
}

export function privateDeclaration(project: Project, owner: ClassOutline, member: string): Declaration {
  const { path } = owner.body;
  const text = project.files.text.get(path) ?? "";
  if (templateHeadOf(project, owner) !== undefined) refuse("a specialisation may use it");
  if (owner.unions?.some((union) => union.includes(member))) refuse("it is in a union");
  const { end, initializer } = declarationOfMember(project, owner, member) ?? refuse("its declaration was not found");
  if (initializer === "other") refuse("it starts with a value that is not null");
  const tokens = lex(text, owner.body);
  const at = tokens.findIndex((token) => token.end === end && token.text === member);
  if (at < 0) refuse("it is an array");
  requirePrivate(project, owner, tokens, end);

  const endsOther = ({ text: word, kind }: Token, index: number): boolean =>
    kind === "directive" || index === 0 || /^[;:]$/.test(word) || (word === "}" && tokens[index + 1]?.text !== ",");
  const first = tokens.findLastIndex((token, index) => index < at && endsOther(token, index)) + 1;
  const last = tokens.findIndex(({ text: word }, index) => index > at && word === ";");
  const span = { path, start: tokens[first]?.start ?? 0, end: tokens[last]?.end ?? 0 };
  const parts = splitAtCommas(tokens.slice(first, last)).map((part) => text.slice(part[0]?.start, part.at(-1)?.end));
  const [head = "", base] = DECLARATION.exec(parts[0] ?? "") ?? [];
  if (!base || SPECIFIER.test(base) || /\/[/*]|#/.test(text.slice(span.start, span.end)))
    refuse("its declaration cannot be rewritten");
  const declarators = parts.map((part, index) => {
    const own = index === 0 ? part.slice(head.length) : part;
    const [, stars = "", name] = DECLARATOR.exec(own) ?? [];
    if (!name) refuse("its declaration cannot be rewritten");
    return { name, type: base + stars.replaceAll(" ", ""), alone: `${index === 0 ? part : `${base} ${own}`};` };
  });
  return { span, offset: end - member.length, declarators };
}
