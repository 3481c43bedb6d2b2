/** Runs the rules on one part of a file. A part that cannot be checked costs no other its findings. */
import { perProject, touchesCuda, type FileContext, type Project } from "../../analysis/api/database";
import { TOP_LEVEL, withLambdas, type Node } from "../../analysis/api/ir";
import { listedFunction } from "../../analysis/api/models";
import type { PythonCfg, PythonFunction } from "../../analysis/api/python";
import { isDeviceCode, outlineOfMacro, Unreadable, type FunctionOutline } from "../../analysis/api/syntax";
import { whyIncomplete } from "../coverage/skipped-function/rule";
import type { Finding, SkippedFunction } from "../finding";
import { RULES } from "../registry";
import type { Report, Rule } from "../rule";
import { toFinding } from "./reported";
import { acquisitionsOutsideFunctions } from "../coverage/skipped-function/unseen-functions";

class PartReport {
  readonly findings: Finding[] = [];
  readonly unknownChecks: Node[] = [];
  skipped: SkippedFunction | undefined;
  isAnalysed = false;

  constructor(
    readonly file: FileContext,
    private readonly subject: Pick<FunctionOutline, "name" | "nameSpan">,
  ) {}

  /** A rule that gives up costs no other its findings. */
  add(rule: Rule, check: () => readonly Report[] | undefined): void {
    this.attempt(() => {
      for (const report of check() ?? []) this.findings.push(toFinding(this.file, rule, report));
    });
  }

  checkCfgs(outline: FunctionOutline, usesCuda: boolean): void {
    const { file } = this;
    for (const rule of RULES) {
      const isSelected = rule.checkCfg && (rule.selects?.(file, outline) ?? usesCuda);
      if (!isSelected) continue;
      for (const cfg of withLambdas(file.project.readableCfg(outline)))
        this.add(rule, () => rule.checkCfg?.({ ...file, cfg }));
      this.isAnalysed = true;
    }
  }

  checkFacts(outline: FunctionOutline, rules: readonly Rule[]): void {
    const { project, text } = this.file;
    for (const facts of project.analyse(outline)) {
      this.unknownChecks.push(...facts.unknownChecks);
      this.skip(whyIncomplete(facts));
      for (const rule of rules) this.add(rule, () => rule.check?.({ project, facts, text }));
    }
  }

  checkPython(definition: PythonFunction): void {
    const { project, text } = this.file;
    for (const facts of project.analyse(definition)) {
      const context = { project, facts, text, cfg: facts.cfg as PythonCfg };
      this.unknownChecks.push(...facts.unknownChecks);
      this.skip(whyIncomplete(facts));
      for (const rule of RULES)
        this.add(rule, () => (rule.readsPython ? rule.check?.(context) : rule.checkPython?.(context)));
    }
  }

  attempt(work: (part: this) => void): this {
    try {
      work(this);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      this.skip(error instanceof Unreadable ? cause : `of an internal error: ${cause}`);
    }
    return this;
  }

  skip(reason: string | undefined): this {
    if (reason !== undefined) this.skipped ??= { name: this.subject.name, span: this.subject.nameSpan, reason };
    return this;
  }
}

function reportFor(project: Project, outline: FunctionOutline): PartReport {
  return new PartReport({ project, path: outline.span.path, text: project.files.textAround(outline) }, outline);
}

export const checkFunction = perProject((project, outline: FunctionOutline): PartReport =>
  reportFor(project, outline).attempt((part) => {
    const usesCuda = project.relevance.matters(outline);
    part.checkCfgs(outline, usesCuda);
    if (usesCuda) part.checkFacts(outline, RULES);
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
  return reportFor(project, outline).attempt((part) => part.checkFacts(outline, rules));
}

export function checkPythonFile(file: FileContext): PartReport[] {
  const { python } = file.project;
  const definitions: PythonFunction[] = [];
  const whole = new PartReport(file, { name: TOP_LEVEL, nameSpan: { path: file.path, start: 0, end: 0 } }).attempt(() =>
    definitions.push(...python.module(file.path).functions.values()),
  );
  const checkOne = (definition: PythonFunction): PartReport =>
    new PartReport(file, definition).attempt((part) => {
      if (!python.matters(definition)) return;
      part.checkPython(definition);
      part.isAnalysed = true;
    });
  return [whole, ...definitions.map(checkOne)];
}

function checkDeclarations(file: FileContext): PartReport[] {
  const nameSpan = { path: file.path, start: 0, end: 0 };
  return RULES.map((rule) =>
    new PartReport(file, { name: rule.id, nameSpan }).attempt((part) => part.add(rule, () => rule.checkFile?.(file))),
  );
}

export function checkCppFile(file: FileContext): PartReport[] {
  const { project, path } = file;
  const functions = touchesCuda(project, path) ? project.files.outline.get(path).functions : [];
  return [
    ...functions.filter((outline) => !isDeviceCode(outline)).map((outline) => checkFunction(project, outline)),
    ...macrosWithLookups(file).map((outline) => checkMacro(project, outline)),
    ...checkDeclarations(file),
    ...acquisitionsOutsideFunctions(file).map(({ name, span, reason }) =>
      new PartReport(file, { name, nameSpan: span }).skip(reason),
    ),
  ];
}
