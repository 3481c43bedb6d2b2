import type { CfgContext } from "../../../analysis/api/database";
import { libraryFunction, takesConstPointer } from "../../../analysis/api/models";
import { descendantsOf, fieldOf, userOf, type SyntaxNode } from "../../../analysis/api/syntax";
import { insertion, textAt } from "../../../fixes/edit/editing";
import { writtenSpan } from "../../../fixes/edit/written";
import type { Edit, Fix } from "../../../fixes/fix";
import type { Report, Rule, Selector } from "../../rule";

/** The CUDA call that takes this expression as a pointer to const. */
function constTaker({ cfg: { syntax } }: CfgContext, node: SyntaxNode): string | undefined {
  const list = node.parent?.type === "argument_list" ? node.parent : undefined;
  const callee = fieldOf(list?.parent, "function");
  const api = callee && libraryFunction(syntax.token(callee.last).text);
  return api && list && takesConstPointer(api, list.children.indexOf(node)) ? api.name : undefined;
}

/** The declarator of the local that the cast initializes, and the uses of that local. */
function holderOf({ cfg }: CfgContext, cast: SyntaxNode): { declaration: SyntaxNode; uses: SyntaxNode[] } | undefined {
  const declarator = userOf(cast);
  const declaration = declarator?.type === "init_declarator" ? declarator.parent : undefined;
  const declared = fieldOf(declarator, "declarator");
  if (!declaration || !declared || declaration.children.filter(({ field }) => field === "declarator").length > 1)
    return undefined;
  const name = cfg.syntax.token(declared.last).text;
  const uses = descendantsOf(cfg.body).filter(
    (node) => node.type === "identifier" && node.first > declaration.last && cfg.syntax.word(node) === name,
  );
  return { declaration, uses };
}

function removeCast({ cfg: { syntax }, path, text }: CfgContext, cast: SyntaxNode, declaration?: SyntaxNode): Fix[] {
  const operand = fieldOf(cast, "arguments")?.children[0];
  const type = fieldOf(declaration, "type");
  const [whole, inner] = [cast, operand].map((node) => writtenSpan(syntax, text, node));
  if (!whole || !inner || (declaration && !writtenSpan(syntax, text, type))) return [];
  const edits: Edit[] = [{ ...whole, text: textAt(text, inner) }];
  if (declaration && type && syntax.word(type) !== "auto" && syntax.word(declaration) !== "const") {
    // `const` before an alias of a pointer would apply to the pointer.
    if (syntax.token(type.last + 1).text !== "*") return [];
    edits.push(insertion(path, syntax.span(type).start, "const "));
  }
  return [{ title: "Remove the cast", safety: "safe", edits }];
}

function report(context: CfgContext, cast: SyntaxNode): Report[] {
  const { syntax } = context.cfg;
  const target = fieldOf(cast, "function");
  const words = target ? syntax.tokensOf(target).map(({ text }) => text) : [];
  if (words.includes("const") || words.filter((word) => word === "*").length !== 1 || !syntax.isWritten(cast))
    return [];
  // Anything else may be declared volatile in another file.
  const operand = fieldOf(cast, "arguments");
  const spelling = operand ? syntax.tokensOf(operand).reduce((all, { text }) => all + text, "") : "";
  if (!/^\(&?\w+(?:\.(?:data|c_str)\(\))?\)$/.test(spelling)) return [];
  const holder = holderOf(context, cast);
  const takers = (holder?.uses ?? [cast]).map((use) => constTaker(context, use));
  const [taker] = takers;
  if (taker === undefined || takers.includes(undefined)) return [];
  const message = `${taker} takes a pointer to const, so this const_cast is not needed`;
  return [
    {
      span: syntax.span(cast),
      symbol: taker,
      message,
      trace: [],
      planFixes: () => removeCast(context, cast, holder?.declaration),
    },
  ];
}

/** The same cast also removes `volatile`, which the calls do not take. */
function maySeeVolatile({ project: { files }, cfg, path }: CfgContext): boolean {
  return [path, cfg.owner?.body.path ?? path].some((file) => files.spells(file, "volatile"));
}

function check(context: CfgContext): Report[] {
  return (maySeeVolatile(context) ? [] : descendantsOf(context.cfg.body))
    .filter((node) => node.type === "call_expression" && context.cfg.syntax.word(node) === "const_cast")
    .flatMap((cast) => report(context, cast));
}

const selects: Selector = ({ project }, outline) =>
  outline.mentions.has("const_cast") && project.relevance.matters(outline);

export const needlessConstCast: Rule = {
  id: "needless-const-cast",
  severity: "hint",
  summary: "Const is cast away for a call that takes const already.",
  check: (code) => code.in("cpp").cfgs(check, selects),
};
