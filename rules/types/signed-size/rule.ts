import { isHeader, type CfgContext } from "../../../analysis/api/database";
import { variableIn, type Node, type Variable } from "../../../analysis/api/ir";
import { isCudaName, SHARED_SIZE_FIELDS } from "../../../analysis/api/models";
import { closing, lex, splitAtCommas, userOf, type Token } from "../../../analysis/api/syntax";
import { textAt } from "../../../fixes/edit/editing";
import type { Fix } from "../../../fixes/fix";
import type { Report, Rule, Selector } from "../../rule";

const SIGNED = /^(?:const )?(?:std :: )?(?:int|long|long long|int(?:32|64)_t|ssize_t|ptrdiff_t)$/;

/** The words of the parameter's type, and its name. */
function spellingOf({ cfg, text }: CfgContext, parameter: Variable): { type: Token[]; name: Token } | undefined {
  const tokens = lex(text, { start: cfg.outline.nameSpan.end, end: cfg.outline.body.start });
  const open = tokens.findIndex((token) => token.text === "(");
  const words = splitAtCommas(tokens.slice(open + 1, closing(tokens, open)))[cfg.parameters.indexOf(parameter)] ?? [];
  const at = words.findIndex((word) => word.text === parameter.name);
  const name = words[at];
  return name && { type: words.slice(0, at), name };
}

function useUnsigned({ project, cfg, path, text }: CfgContext, type: readonly Token[], unsigned: string): Fix[] {
  const { outline } = cfg;
  const [first, last] = [type.find((word) => word.text !== "const"), type.at(-1)];
  const isDeclaredIn = (file: string): boolean =>
    project.files.text.get(file)?.includes(outline.name) === true &&
    project.symbols.prototypes(outline.name, file).length > 0;
  // A declaration elsewhere, or an override, would no longer match.
  const isDeclaredApart = cfg.owner !== undefined || [...project.files.included.get(path)].some(isDeclaredIn);
  if (!first || !last || isDeclaredApart || /\bextern\b/.test(isHeader(path) ? "" : text)) return [];
  const edits = [{ path, start: first.start, end: last.end, text: unsigned }];
  // Comparisons and arithmetic with the parameter change their meaning.
  return [{ title: `Make it ${unsigned}`, safety: "unsafe", edits }];
}

function report(context: CfgContext, { instruction, span }: Node): Report[] {
  if (instruction.kind !== "assign" || instruction.target.kind !== "field") return [];
  const { target, value } = instruction;
  const [unsigned, parameter] = [SHARED_SIZE_FIELDS.get(target.name), variableIn(value)];
  if (!unsigned || parameter?.role !== "parameter" || context.cfg.role === "lambda") return [];
  if (typeof target.owner === "object" && !isCudaName(target.owner.name)) return [];
  // A cast, or a test for a negative size, shows that the author has thought of it.
  const isPlain = value.kind === "read" && userOf(value.syntax)?.type === "assignment_expression";
  const isTested = new RegExp(String.raw`\b${parameter.name}\s*(?:<|<=|>=)\s*0\b|\b0\s*(?:<=|>)\s*${parameter.name}\b`);
  if (!isPlain || isTested.test(textAt(context.text, context.cfg.outline.body))) return [];
  const spelling = spellingOf(context, parameter);
  if (!spelling || !SIGNED.test(spelling.type.map(({ text }) => text).join(" "))) return [];
  return [
    {
      span: { path: context.path, start: spelling.name.start, end: spelling.name.end },
      symbol: parameter.name,
      message: `\`${parameter.name}\` is signed but goes into the unsigned \`${target.name}\`, where a negative size becomes huge`,
      trace: [{ span, message: "It is converted here" }],
      planFixes: () => useUnsigned(context, spelling.type, unsigned),
    },
  ];
}

function check(context: CfgContext): Report[] {
  return context.cfg.nodes.flatMap((node) => report(context, node));
}

const selects: Selector = (_, { mentions }) => [...SHARED_SIZE_FIELDS.keys()].some((field) => mentions.has(field));

export const signedSize: Rule = {
  id: "signed-size",
  severity: "hint",
  summary: "A signed size reaches an unsigned field of a launch configuration.",
  check: (code) => code.in("cpp").cfgs(check, selects),
};
