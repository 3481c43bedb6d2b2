import { globalsIn, hazardAtExit, type FileContext } from "../../../analysis/api/database";
import { isReleaseName } from "../../../analysis/api/models";
import { baseName, findGlobal, PRIMITIVES, type Declared } from "../../../analysis/api/syntax";
import { failureTrace } from "../../common/failure-trace";
import type { Report, Rule } from "../../rule";
import { neverDestroy } from "./fix";

/** Whether the file empties the global itself, presumably in good time. */
function isEmptied(text: string, name: string): boolean {
  const element = String.raw`\b${name}(?:\[[^\]]*\])?\s*`;
  const calls = [...text.matchAll(new RegExp(String.raw`${element}(?:\.|->)\s*(\w+)\s*\(\s*(\)|nullptr)?`, "g"))];
  return (
    new RegExp(String.raw`[;{})]\s*${element}=\s*(?:nullptr|\{\})|move\(\s*${name}\b`).test(text) ||
    calls.some(([, method = "", isBare]) =>
      method === "reset" ? isBare : /^(?:clear|erase|swap|pop\w*)$/.test(method) || isReleaseName(method),
    )
  );
}

/** CUDA unloads after whatever was built after its first call, so an object that makes a call when built is safe. */
function startsCuda({ project, path }: FileContext, { type }: Declared, initializer: readonly string[]): boolean {
  const owner = project.symbols.resolve(type, { path, scope: [] }).outline;
  const constructors = owner ? project.symbols.definitions(owner, owner.name) : [];
  return (
    initializer.some((word) => /^\w/.test(word) && !/^(?:nullptr|NULL|\d+)$/.test(word)) ||
    constructors.some(({ mentions }) => project.relevance.mayHave("calls", mentions))
  );
}

function report(context: FileContext, global: Declared): Report[] {
  const { project, path, text } = context;
  if (PRIMITIVES.has(baseName(global.type)) || !/^\w+$/.test(global.name)) return [];
  const outline = project.files.outline.get(path);
  if (!outline.functions.some(({ mentions }) => mentions.has(global.name))) return [];
  const hazard = hazardAtExit(project, global.type, { path, scope: [] });
  const declaration = hazard && findGlobal(text, outline, global.name);
  if (!hazard || !declaration || isEmptied(text, global.name)) return [];
  const { name, tokens } = declaration;
  const words = tokens.map((token) => token.text);
  if (words.includes("extern") || words.includes("thread_local")) return [];
  if (startsCuda(context, global, words.slice(tokens.indexOf(name) + 1))) return [];
  const { owner, failure } = hazard;
  const ending = failure.consequence === "throws" ? "throws" : "ends the process";
  return [
    {
      span: { path, start: name.start, end: name.end },
      symbol: global.name,
      impact: "high",
      message: `\`${global.name}\` can be destroyed after CUDA has unloaded, when the ${failure.calls.at(-1)?.name} in ~${owner.name} fails and ${ending}`,
      trace: failureTrace(failure, "fails once CUDA has unloaded"),
      planFixes: () => neverDestroy(context, global, tokens, name),
    },
  ];
}

function check(context: FileContext): Report[] {
  const { project, path } = context;
  return project.files.isC(path) ? [] : globalsIn(project, path).flatMap((global) => report(context, global));
}

export const releaseAtExit: Rule = {
  id: "release-at-exit",
  severity: "warning",
  summary: "A static owner throws or aborts on a release that can run after CUDA has unloaded.",
  check: (code) => code.in("cpp").declarations(check),
};
