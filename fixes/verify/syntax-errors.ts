import type { Project } from "../../analysis/api/database";
import type { Part } from "./parts";

interface Code {
  readonly project: Project;
  readonly parts: readonly Part[];
}

function countIn({ project, parts }: Code): number {
  return parts.reduce((sum, { path, outline }) => {
    const text = project.files.text.get(path) ?? "";
    return (
      sum +
      project
        .frontEnd(path)
        .countSyntaxErrors(path, outline ? `void f()${text.slice(outline.body.start, outline.body.end)}` : text)
    );
  }, 0);
}

export function addsSyntaxError(before: Code, after: Code): boolean {
  const errors = countIn(after);
  return errors > 0 && errors > countIn(before);
}
