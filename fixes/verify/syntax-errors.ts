import type { Project } from "../../analysis/api/database";
import { countSyntaxErrors } from "../../analysis/api/python";
import { lex, normalise, place } from "../../analysis/api/syntax";
import type { Part } from "./parts";

interface Code {
  readonly project: Project;
  readonly parts: readonly Part[];
}

/** How often the parser stumbles over the text, with no macro expanded. A fix must not raise it. */
export function syntaxErrorCount(project: Project, path: string, text: string): number {
  if (project.files.isPython(path)) return countSyntaxErrors(project.parsers.python, path, text);
  const tokens = lex(text).filter(({ kind }) => kind !== "directive");
  return project.parsers.cpp.countErrors(
    normalise(
      tokens.map((token) => place(path, token)),
      false,
    ),
  );
}

function countIn({ project, parts }: Code): number {
  return parts.reduce((sum, { path, outline }) => {
    const text = project.files.text.get(path) ?? "";
    return (
      sum +
      syntaxErrorCount(project, path, outline ? `void f()${text.slice(outline.body.start, outline.body.end)}` : text)
    );
  }, 0);
}

export function addsSyntaxError(before: Code, after: Code): boolean {
  const errors = countIn(after);
  return errors > 0 && errors > countIn(before);
}
