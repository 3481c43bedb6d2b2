/** Shows the parts of a file to the rules. A part that cannot be checked costs no other its findings. */
import {
  perProject,
  type CfgContext,
  type CfgOf,
  type FileContext,
  type FunctionContext,
  type LanguageId,
  type Project,
} from "../../analysis/api/database";
import { TOP_LEVEL, withLambdas } from "../../analysis/api/ir";
import { outlineOfMacro, type FunctionOutline } from "../../analysis/api/syntax";
import { RULES } from "../registry";
import type { Code, Rule } from "../rule";
import { PartReport } from "./part-report";

const skip = (): void => undefined;
const NO_CODE: Code<never> = { in: () => NO_CODE, functions: skip, cfgs: skip, macros: skip, declarations: skip };

/** Code that has only the given kinds of things. */
function codeOf(language: LanguageId, methods: Partial<Omit<Code, "in">>): Code {
  const { functions = skip, cfgs = skip, macros = skip, declarations = skip } = methods;
  const narrowed = <Id extends LanguageId>(id: Id): Code<CfgOf[Id]> =>
    id === language ? (code as Code<CfgOf[Id]>) : NO_CODE;
  const code: Code = { in: narrowed, functions, cfgs, macros, declarations };
  return code;
}

const functionReports = perProject((project, rules: readonly Rule[]) =>
  project.dependencies.table((outline: FunctionOutline) => runRules(project, outline, rules)),
);

/** The report is cached for as long as the same list of rules is given. */
export function checkFunction(project: Project, outline: FunctionOutline, rules = RULES): PartReport {
  return functionReports(project, rules).get(outline);
}

function runRules(project: Project, outline: FunctionOutline, rules: readonly Rule[]): PartReport {
  const { path } = outline.span;
  const frontEnd = project.frontEnd(path);
  const file = { project, path, text: frontEnd.textAround(outline) };
  const part = new PartReport(file, outline);
  const usesCuda = part.attempt(() => frontEnd.matters(outline)) === true;
  let functions: readonly FunctionContext[] | undefined;
  part.isAnalysed = usesCuda;
  let cfgs: readonly CfgContext[] | undefined;
  let rule: Rule;
  const code = codeOf(frontEnd.language.id, {
    functions: (check) => part.check(rule, check, (functions ??= usesCuda ? part.analyse(outline) : [])),
    cfgs: (check, selects) => {
      if (!(selects?.(file, outline) ?? usesCuda)) return;
      cfgs ??= withLambdas(project.readableCfg(outline)).map((cfg) => ({ ...file, cfg }));
      part.check(rule, check, cfgs);
      part.isAnalysed = true;
    },
  });
  for (rule of rules) part.attempt(() => rule.check(code));
  return part;
}

export function wholeFile(file: FileContext, name: string): PartReport {
  return new PartReport(file, { name, nameSpan: { path: file.path, start: 0, end: 0 } });
}

function checkOutsideFunctions(file: FileContext, language: LanguageId, rule: Rule): PartReport[] {
  const whole = wholeFile(file, rule.id);
  const parts = [whole];
  const code = codeOf(language, {
    declarations: (check) => whole.check(rule, check, [file]),
    macros: (check, selects) => {
      const macros = [...file.project.files.directives.get(file.path).macros.values()].flat();
      for (const outline of macros.filter(selects).flatMap((macro) => outlineOfMacro(macro) ?? [])) {
        const part = new PartReport(file, outline);
        part.check(rule, check, part.analyse(outline));
        parts.push(part);
      }
    },
  });
  whole.attempt(() => rule.check(code));
  return parts;
}

export function checkParts(file: FileContext, rules = RULES): PartReport[] {
  const { project, path } = file;
  const frontEnd = project.frontEnd(path);
  const whole = wholeFile(file, TOP_LEVEL);
  const functions = whole.attempt(() => frontEnd.functions(path)) ?? [];
  return [
    whole,
    ...functions.map((outline) => checkFunction(project, outline, rules)),
    ...rules.flatMap((rule) => checkOutsideFunctions(file, frontEnd.language.id, rule)),
    ...frontEnd
      .unrecognisedFunctions(path)
      .map(({ name, span, reason }) => new PartReport(file, { name, nameSpan: span }).skip(reason)),
  ];
}
