/** The one entry to the engine, for the editor and the command line alike. */
import { listedFunction } from "../analysis/catalog/lookup";
import { withLambdas } from "../analysis/flow/search";
import { perProject } from "../analysis/project/per-project";
import type { Project } from "../analysis/project/project";
import { countSyntaxErrors } from "../analysis/python/syntax";
import type { Span } from "../analysis/source";
import { place } from "../analysis/syntax/expand";
import { lex } from "../analysis/syntax/lexer";
import { outlineOfMacro } from "../analysis/syntax/macro-outline";
import { mask } from "../analysis/syntax/mask";
import { isDeviceCode } from "../analysis/syntax/host-code";
import type { FunctionOutline } from "../analysis/syntax/outline-types";
import { Unreadable } from "../analysis/syntax/unreadable";
import type { FileReport, Finding, SkippedFunction } from "./finding";
import { RULES } from "./registry";
import type { Report, Rule } from "./rule";
import { calleeOf } from "./story";
import { withoutSuppressed } from "./suppressions";

export { explainCheck } from "./explain";

const TEST_FOLDER = /(?:^|\/)(?:(?:\w+[-_])?(?:unit)?tests?|testing|bench(?:es|s|marks?)?|perf)\//i;

/** Gives the same object until something that the report was read from changes. */
export const checkFile: (project: Project, path: string) => FileReport = perProject(check);

function macrosWithLookups(project: Project, path: string): FunctionOutline[] {
  return [...project.files.directives.get(path).macros.values()]
    .flat()
    .filter(({ body }) =>
      body.some(({ kind, text }) => kind === "name" && listedFunction(text)?.errorString !== undefined),
    )
    .flatMap((macro) => outlineOfMacro(macro) ?? []);
}

function check(project: Project, path: string): FileReport {
  const text = project.files.text.get(path) ?? "";
  const file = { project, path, text };
  const isTest = path.startsWith(project.root) && TEST_FOLDER.test(path.slice(project.root.length));
  const findings = new Map<string, Finding>();
  const unknownChecks = new Map<string, Span>();
  const skipped: SkippedFunction[] = [];

  const add = (rule: Rule, found: readonly Report[] = []): void => {
    for (const report of found) {
      const severity = isTest && rule.isMildInTests ? "hint" : (report.severity ?? rule.severity);
      // A loop's test, and a macro's argument, can put one call into the graph twice.
      const key = `${report.span.start} ${report.symbol} ${rule.id}`;
      if (!findings.has(key)) findings.set(key, { ...report, rule: rule.id, severity });
    }
  };
  const checkFacts = (outline: FunctionOutline, rules: readonly Rule[]): void => {
    for (const facts of project.examine(outline)) {
      for (const node of facts.unknownChecks)
        if (!unknownChecks.has(calleeOf(node))) unknownChecks.set(calleeOf(node), node.span);
      for (const rule of rules) add(rule, rule.check?.({ project, facts, text }));
    }
  };
  const checkGraphs = (outline: FunctionOutline, usesCuda: boolean): void => {
    for (const rule of RULES) {
      const isSelected = rule.checkGraph && (rule.selects?.(file, outline) ?? usesCuda);
      const whole = isSelected ? project.graph(outline) : undefined;
      for (const graph of whole ? withLambdas(whole) : []) add(rule, rule.checkGraph?.({ ...file, graph }));
    }
  };
  const attempt = ({ name, nameSpan }: Pick<FunctionOutline, "name" | "nameSpan">, work: () => void): boolean => {
    try {
      work();
      return true;
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      const reason = error instanceof Unreadable ? cause : `of an internal error: ${cause}`;
      skipped.push({ name, span: nameSpan, reason });
      return false;
    }
  };

  let analysedFunctions = 0;
  for (const outline of project.files.outline.get(path).functions) {
    if (isDeviceCode(outline)) continue;
    const usesCuda = project.relevance.matters(outline);
    const isDone = attempt(outline, () => {
      checkGraphs(outline, usesCuda);
      if (usesCuda) checkFacts(outline, RULES);
    });
    if (isDone && usesCuda) analysedFunctions++;
  }
  const macroRules = RULES.filter(({ readsMacros }) => readsMacros);
  for (const macro of macrosWithLookups(project, path)) attempt(macro, () => checkFacts(macro, macroRules));
  for (const rule of project.files.isPython(path) ? [] : RULES)
    attempt({ name: rule.id, nameSpan: { path, start: 0, end: 0 } }, () => add(rule, rule.checkFile?.(file)));
  return {
    findings: withoutSuppressed(
      text,
      [...findings.values()].sort((one, other) => one.span.start - other.span.start),
    ),
    analysedFunctions,
    skipped,
    unknownChecks: [...unknownChecks].map(([name, span]) => ({ name, span })),
  };
}

/** How often the parser stumbles over the text, with no macro expanded. A fix must not raise it. */
export function syntaxErrorCount(project: Project, path: string, text: string): number {
  if (project.files.isPython(path)) return countSyntaxErrors(project.parsers.python, path, text);
  const tokens = lex(text).filter(({ kind }) => kind !== "directive");
  return project.parsers.cpp.countErrors(
    mask(
      tokens.map((token) => place(path, token)),
      false,
    ),
  );
}
