/** Runs the rules on one part of a file. A part that cannot be checked costs no other its findings. */
import { listedFunction } from "../analysis/catalog/lookup";
import type { Node } from "../analysis/flow/graph";
import { withLambdas } from "../analysis/flow/search";
import { touchesCuda } from "../analysis/project/cuda-files";
import { perProject } from "../analysis/project/per-project";
import type { Project } from "../analysis/project/project";
import { TOP_LEVEL, type PythonFunction } from "../analysis/python/definitions";
import type { PythonGraph } from "../analysis/python/notes";
import { isDeviceCode } from "../analysis/syntax/host-code";
import { outlineOfMacro } from "../analysis/syntax/macro-outline";
import type { FunctionOutline } from "../analysis/syntax/outline-types";
import { Unreadable } from "../analysis/syntax/unreadable";
import type { Finding, SkippedFunction } from "./finding";
import { RULES } from "./registry";
import { toFinding } from "./reported";
import type { FileContext, Report, Rule } from "./rule";

class PartReport {
  readonly findings: Finding[] = [];
  readonly unknownChecks: Node[] = [];
  skipped: SkippedFunction | undefined;
  isAnalysed = false;

  constructor(readonly file: FileContext) {}

  add(rule: Rule, reports: readonly Report[] = []): void {
    for (const report of reports) this.findings.push(toFinding(this.file, rule, report));
  }

  checkGraphs(outline: FunctionOutline, usesCuda: boolean): void {
    const { file } = this;
    for (const rule of RULES) {
      const isSelected = rule.checkGraph && (rule.selects?.(file, outline) ?? usesCuda);
      const whole = isSelected ? file.project.graph(outline) : undefined;
      for (const graph of whole ? withLambdas(whole) : []) this.add(rule, rule.checkGraph?.({ ...file, graph }));
    }
  }

  checkFacts(outline: FunctionOutline, rules: readonly Rule[]): void {
    const { project, text } = this.file;
    for (const facts of project.examine(outline)) {
      this.unknownChecks.push(...facts.unknownChecks);
      for (const rule of rules) this.add(rule, rule.check?.({ project, facts, text }));
    }
  }

  checkPython(definition: PythonFunction): void {
    const { project, text } = this.file;
    for (const facts of project.examine(definition)) {
      const context = { project, facts, text, graph: facts.graph as PythonGraph };
      this.unknownChecks.push(...facts.unknownChecks);
      for (const rule of RULES) this.add(rule, rule.readsPython ? rule.check?.(context) : rule.checkPython?.(context));
    }
  }

  attempt({ name, nameSpan }: Pick<FunctionOutline, "name" | "nameSpan">, work: (part: this) => void): this {
    try {
      work(this);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      const reason = error instanceof Unreadable ? cause : `of an internal error: ${cause}`;
      this.skipped = { name, span: nameSpan, reason };
    }
    return this;
  }
}

function reportFor(project: Project, outline: FunctionOutline): PartReport {
  return new PartReport({ project, path: outline.span.path, text: project.files.textAround(outline) });
}

export const checkFunction = perProject((project, outline: FunctionOutline): PartReport =>
  reportFor(project, outline).attempt(outline, (part) => {
    const usesCuda = project.relevance.matters(outline);
    part.checkGraphs(outline, usesCuda);
    if (usesCuda) part.checkFacts(outline, RULES);
    part.isAnalysed = usesCuda;
  }),
);

function macrosWithLookups({ project, path }: FileContext): FunctionOutline[] {
  return [...project.files.directives.get(path).macros.values()]
    .flat()
    .filter(({ body }) =>
      body.some(({ kind, text }) => kind === "name" && listedFunction(text)?.errorString !== undefined),
    )
    .flatMap((macro) => outlineOfMacro(macro) ?? []);
}

function checkMacro(project: Project, outline: FunctionOutline): PartReport {
  const rules = RULES.filter(({ readsMacros }) => readsMacros);
  return reportFor(project, outline).attempt(outline, (part) => part.checkFacts(outline, rules));
}

export function checkPythonFile(file: FileContext): PartReport[] {
  const { python } = file.project;
  const definitions: PythonFunction[] = [];
  const whole = new PartReport(file).attempt({ name: TOP_LEVEL, nameSpan: { path: file.path, start: 0, end: 0 } }, () =>
    definitions.push(...python.module(file.path).functions.values()),
  );
  const checkOne = (definition: PythonFunction): PartReport =>
    new PartReport(file).attempt(definition, (part) => {
      if (!python.matters(definition)) return;
      part.checkPython(definition);
      part.isAnalysed = true;
    });
  return [whole, ...definitions.map(checkOne)];
}

function checkDeclarations(file: FileContext): PartReport[] {
  const nameSpan = { path: file.path, start: 0, end: 0 };
  return RULES.map((rule) =>
    new PartReport(file).attempt({ name: rule.id, nameSpan }, (part) => part.add(rule, rule.checkFile?.(file))),
  );
}

export function checkCppFile(file: FileContext): PartReport[] {
  const { project, path } = file;
  const functions = touchesCuda(project, path) ? project.files.outline.get(path).functions : [];
  return [
    ...functions.filter((outline) => !isDeviceCode(outline)).map((outline) => checkFunction(project, outline)),
    ...macrosWithLookups(file).map((outline) => checkMacro(project, outline)),
    ...checkDeclarations(file),
  ];
}
