import { groupBy } from "../../analysis/base/collections";
import { mistakeToDiagnostic } from "./diagnostics";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
import type { PushedDiagnostics } from "./pushed-diagnostics";

/** Marks each mistake in the configuration or baseline file that has it, and unmarks those that were mended. */
export function showMistakes(projects: OpenProjects, pushed: PushedDiagnostics, log: Log): void {
  const byPath = groupBy(projects.mistakes(), ({ path }) => path);
  for (const path of new Set([...pushed.paths, ...byPath.keys()])) {
    const [mistake] = byPath.get(path) ?? [];
    if (mistake) log.notice(mistake);
    pushed.set(path, mistake ? [mistakeToDiagnostic(mistake)] : []);
  }
}
