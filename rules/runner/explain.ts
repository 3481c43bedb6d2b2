import { probeCheck, type Ending, type Project } from "../../analysis/api/database";
import { BUILT_IN_PATH, CONFIGURED_PATH } from "../../analysis/api/ir";
import { lex } from "../../analysis/api/syntax";
import type { CheckExplanation, TraceStep } from "../finding";
import { checkFile } from "./check";

const WORDS: Readonly<Record<Ending, string>> = {
  throw: "throws",
  return: "returns from the function",
  goto: "jumps to a label",
  terminate: "ends the process",
  continue: "carries on",
};

/** What the analysis takes the check macro at an offset to do when its call fails. Undefined for anything else. */
export function explainCheck(project: Project, path: string, offset: number): CheckExplanation | undefined {
  if (!project.frontEnd(path).language.hasPreprocessor) return undefined;
  const text = project.files.text.get(path) ?? "";
  const token = lex(text).find(({ start, end, kind }) => kind === "name" && start <= offset && offset <= end);
  if (!token) return undefined;
  const { text: name } = token;
  const explain = (meaning: string, sources: readonly TraceStep[]): CheckExplanation => ({
    name,
    span: { path, start: token.start, end: token.end },
    meaning,
    sources,
  });
  const macro = project.macros.lookup(path, name, token.start);
  if (!macro) {
    if (!checkFile(project, path).unknownChecks.some((check) => check.name === name)) return undefined;
    const { candidates } = project.macros.choice(path, name, token.start);
    const reason =
      candidates.length > 0 ? `The definitions of ${name} in reach disagree` : `No definition of ${name} is in reach`;
    const sources = candidates.map(({ span }) => ({ span, message: "One definition" }));
    return explain(`${reason}, so it is taken to end the process when its call fails.`, sources);
  }
  const probe = probeCheck(project, path, token.start, macro);
  if (!probe) return undefined;
  const meaning = `When its call fails, ${name} ${probe.endings.map((ending) => WORDS[ending]).join(" or ")}.`;
  if (macro.span.path === BUILT_IN_PATH)
    return explain(`${meaning} No definition is in reach; this is its well-known meaning.`, []);
  if (macro.span.path === CONFIGURED_PATH) return explain(`${meaning} The configuration says so.`, []);
  const deciding = probe.places.filter(
    (span) => span.path !== macro.span.path || span.start < macro.span.start || span.start > macro.span.end,
  );
  return explain(meaning, [
    { span: macro.span, message: "Its definition" },
    ...deciding
      .filter((span) => span.path !== BUILT_IN_PATH && span.path !== CONFIGURED_PATH)
      .map((span) => ({ span, message: "Where it leaves" })),
  ]);
}
