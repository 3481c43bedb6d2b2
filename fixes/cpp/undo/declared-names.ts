/** The names that a statement may declare, whether or not the analysis follows them. A new block would hide them. */
import { isCudaName, looksLikeMacro } from "../../../analysis/api/models";
import { closing, PRIMITIVES, splitAtCommas, type SyntaxNode, type Word } from "../../../analysis/api/syntax";
import type { Body } from "../body";

/** Names in these parts of a declarator are only used, or end with it. */
const INNER_FIELD = /^(?:value|parameters|size|arguments)$/;
const VALUE_KEYWORD = /^(?:true|false|nullptr|this)$/;
const PART_OF_TYPE = /^(?:[A-Za-z_]\w*|::|[*&<>,]+)$/;
/** Over tokens joined by spaces: `Row ( * rows ) [ 4 ]`, `int ( x ) = 1`, which the parser takes for calls. */
const DECLARATOR_IN_PARENTHESES = /^(\w+)[\w:<>* ]* \( (?:[*&] |const )*(\w+) \) ([[(=;,])/;

function namesInDeclarator(body: Body, node: SyntaxNode): string[] {
  if (node.type === "identifier") return [body.syntax.word(node)];
  return node.children.flatMap((child) => (INNER_FIELD.test(child.field ?? "") ? [] : namesInDeclarator(body, child)));
}

function namesInDeclaration(body: Body, { children }: SyntaxNode): string[] {
  return children.flatMap((child) => {
    if (child.field === "declarator") return namesInDeclarator(body, child);
    const definesType = child.field === "type" && child.children.some(({ field }) => field === "body");
    const tokens = definesType ? body.syntax.tokensOf(child) : [];
    return tokens.flatMap(({ kind, text }) => (kind === "name" && !PRIMITIVES.has(text) ? text : []));
  });
}

/** `x`, `const Foo& x`, `auto [x, y]`. */
function namesInArgument(tokens: readonly Word[]): string[] {
  const texts = tokens.map(({ text }) => text);
  if (texts.includes("auto") && texts.at(-1) === "]")
    return texts.slice(texts.indexOf("[") + 1, -1).filter((text) => text !== ",");
  const endsInName = tokens.at(-1)?.kind === "name" && texts.at(-2) !== "::";
  return endsInName && texts.every((text) => PART_OF_TYPE.test(text)) ? texts.slice(-1) : [];
}

/** What looks like a call may declare an argument, as `ASSIGN_OR_RETURN(auto x, ...)` does where its header is missing. */
function namesInCall(body: Body, statement: SyntaxNode): string[] {
  const tokens = body.syntax.tokensOf(statement);
  if (looksLikeMacro(tokens[0]?.text ?? "") && tokens[1]?.text === "(")
    return splitAtCommas(tokens.slice(2, closing(tokens, 1))).flatMap(namesInArgument);
  const [, type = "", name, next] = DECLARATOR_IN_PARENTHESES.exec(tokens.map(({ text }) => text).join(" ")) ?? [];
  return name && (PRIMITIVES.has(type) || (next !== ";" && next !== ",")) ? [name] : [];
}

function isKnownBefore({ project, cfg, syntax }: Body, name: string, statement: SyntaxNode): boolean {
  return (
    VALUE_KEYWORD.test(name) ||
    looksLikeMacro(name) ||
    isCudaName(name) ||
    cfg.parameters.some((parameter) => parameter.name === name) ||
    syntax.tokens.slice(0, statement.first).some(({ text }) => text === name) ||
    project.symbols.global(name, cfg.outline.span.path) !== undefined ||
    (cfg.owner !== undefined && project.symbols.field(cfg.owner, name) !== undefined)
  );
}

export function namesDeclaredBy(body: Body, statement: SyntaxNode): string[] {
  if (statement.type !== "declaration" && statement.type !== "expression_statement") return [];
  const guessed = namesInCall(body, statement).filter((name) => !isKnownBefore(body, name, statement));
  return statement.type === "declaration" ? [...namesInDeclaration(body, statement), ...guessed] : guessed;
}
