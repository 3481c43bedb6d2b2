import type { Project } from "../../analysis/api/database";
import type { Edit } from "../fix";

/** A longer try block is a change that someone should read, and hides the few lines that matter in its diff. */
const MAX_REINDENTED_LINES = 20;

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
}

function triesIn(text: string): number {
  return text.match(/\btry\b/g)?.length ?? 0;
}

export function reindentsTooMuch(project: Project, edits: readonly Edit[]): boolean {
  return edits.some(({ path, start, end, text }) => {
    const replaced = project.files.text.get(path)?.slice(start, end) ?? "";
    const { hasPreprocessor } = project.frontEnd(path).language;
    const moved = linesOf(replaced).filter((line) => !/^\s*#/.test(line) || !hasPreprocessor);
    return triesIn(text) > triesIn(replaced) && moved.length > MAX_REINDENTED_LINES;
  });
}
