import { posix } from "node:path";
import { LSPErrorCodes, ResponseError, type WorkDoneProgressReporter } from "vscode-languageserver";
import { groupBy } from "../../analysis/base/collections";
import { renewedEntries, writeBaseline } from "../baseline/rewrite";
import { describeError } from "../errors";
import type { FileResult } from "../file-result";
import { fileUriOf, isWithin, realPath, tryStat } from "../files/paths";
import type { BaselineSummary } from "../protocol";
import { counted } from "../wording";
import type { Workspace } from "../workspace";
import type { OpenProjects } from "./open-projects";
import type { WorkspaceCheck } from "./workspace-check";

/** As `check --write-baseline` on the editor's folders, with unsaved text as it stands. */
export async function runWriteBaseline(
  projects: OpenProjects,
  workspaceCheck: WorkspaceCheck,
  progress: WorkDoneProgressReporter,
  cancelled: AbortSignal,
): Promise<BaselineSummary> {
  const results: [string, FileResult][] = [];
  const { isComplete, skipped } = await workspaceCheck.run(progress, cancelled, (...each) => results.push(each));
  if (!isComplete) return { text: "The check was stopped, so no baseline was written.", uris: [], skipped: 0 };
  const byProject = groupBy(results, ([path]) => projects.workspaceAt(projects.rootOf(fileUriOf(path))));
  for (const workspace of byProject.keys()) refuseIfUnfit(projects, workspace);
  const written = [...byProject].map(([workspace, own]) => {
    const [path, entries] = [
      workspace.policy.configuration.baselinePath,
      renewedEntries(workspace, new Map(own), true),
    ];
    try {
      writeBaseline(path, entries);
    } catch (error) {
      refuse(describeError(error));
    }
    return { path, count: entries.length };
  });
  const sentences = written.map(({ path, count }) => `${posix.basename(path)} accepts ${counted(count, "finding")}.`);
  if (skipped > 0) sentences.push("Some code was skipped.");
  const text = sentences.join(" ") || "There is no source file, so no baseline was written.";
  return { text, uris: written.map(({ path }) => fileUriOf(path)), skipped };
}

function refuseIfUnfit(projects: OpenProjects, { root, policy }: Workspace): void {
  // The check went by the file's last good state, which is not what the command would read.
  const [mistake] = projects.mistakes(root);
  if (mistake) refuse(mistake.describe());
  // The configuration may be a stranger's.
  const path = policy.configuration.baselinePath;
  const target = realPath(tryStat(path) ? path : posix.dirname(path));
  if (!isWithin(realPath(root), target)) refuse(`${path} is outside the project`);
}

function refuse(cause: string): never {
  throw new ResponseError(LSPErrorCodes.RequestFailed, `The baseline was not written: ${cause}`);
}
