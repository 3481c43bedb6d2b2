/** The analysis reads one build of a function, or takes `#if` for `if`. This reads its text for all builds. */
import type { Project } from "../../analysis/api/database";
import { withLambdas, type Cfg } from "../../analysis/api/ir";
import { groupBy, lex, type Token } from "../../analysis/api/syntax";
import { excludeEachOther, isCompiledWith } from "../edit/conditionals";

interface Declaration {
  readonly name: string;
  readonly start: number;
  /** Of the braces around it. */
  readonly end: number;
}

function endOfBlock(tokens: readonly Token[], offset: number): number {
  let depth = 0;
  const isEnd = ({ text, start }: Token): boolean =>
    start > offset && (depth += Number(text === "{") - Number(text === "}")) < 0;
  return tokens.find(isEnd)?.start ?? Infinity;
}

/** Those that the text spells as statements of a block. */
function declarationsIn(whole: Cfg, tokens: readonly Token[]): Declaration[] {
  const variables = withLambdas(whole)
    .flatMap(({ nodes }) => nodes)
    .flatMap(({ instruction }) => {
      if (instruction.kind === "create") return instruction.variable;
      return instruction.kind === "assign" && instruction.target.kind === "variable" ? instruction.target.variable : [];
    });
  const byPlace = new Map<number, Declaration>();
  for (const { name, declaration } of new Set(variables)) {
    const isStatement = declaration?.type === "declaration" && declaration.parent?.type === "compound_statement";
    const token = isStatement ? whole.syntax.tokensOf(declaration).find(({ text }) => text === name) : undefined;
    if (!token || token.macro) continue;
    const { start } = token.spelled;
    byPlace.set(start, { name, start, end: endOfBlock(tokens, start) });
  }
  return [...byPlace.values()];
}

/** The locals that some build would use with no declaration, or declare twice in one block. */
export function misdeclaredNames(project: Project, cfg: Cfg): string[] {
  if (!project.languageOf(cfg).hasPreprocessor) return [];
  const text = project.files.textAround(cfg.outline);
  const tokens = lex(text, cfg.outline.body);
  if (!tokens.some(({ kind }) => kind === "directive")) return [];
  const isMisdeclared = (name: string, all: readonly Declaration[]): boolean => {
    const clash = (one: Declaration, other: Declaration): boolean =>
      one !== other && one.end === other.end && !excludeEachOther(text, one.start, other.start);
    const isUndeclared = ({ start }: Token): boolean => {
      const inScope = all.filter((one) => one.start <= start && start < one.end);
      const possible = inScope.filter((one) => !excludeEachOther(text, one.start, start));
      return possible.length > 0 && !possible.some((one) => isCompiledWith(text, one.start, start));
    };
    return (
      all.some((one) => all.some((other) => clash(one, other))) ||
      tokens.some((token) => token.text === name && isUndeclared(token))
    );
  };
  const byName = groupBy(declarationsIn(cfg, tokens), ({ name }) => name);
  return [...byName].flatMap(([name, all]) => (isMisdeclared(name, all) ? name : []));
}
