import { loadBundledParsers } from "../bundled-parser";
import type { FileResult, FileResults, WithFixes } from "../file-result";
import type { TargetProject } from "../targets";
import { checkInWorkers, FILES_PER_WORKER, inScanOrder, usualWorkerCount } from "../workers/check-in-workers";
import { Workspace } from "../workspace";
import { Progress } from "./progress";

/** Checks the files of one project as they are now, overlays included, in workers where those are worth starting. */
export class Scanner {
  private inMainThread: Workspace | undefined;

  constructor(
    readonly project: TargetProject,
    private readonly jobs: number | undefined,
  ) {}

  async workspace(): Promise<Workspace> {
    const { root, policy, files } = this.project;
    return (this.inMainThread ??= new Workspace(root, await loadBundledParsers(), policy, files));
  }

  async scan(withFixes: WithFixes): Promise<FileResults> {
    const { project } = this;
    const paths = inScanOrder(project.paths);
    const results = new Map<string, FileResult>();
    const progress = new Progress(paths.length, process.stderr);
    const onResult = (path: string, result: FileResult): void => {
      results.set(path, result);
      progress.advance();
    };
    const workers = this.jobs ?? (paths.length < FILES_PER_WORKER ? 0 : usualWorkerCount(paths.length));
    if (workers > 0) await checkInWorkers(project, { workers, withFixes, onResult });
    else for (const path of paths) onResult(path, (await this.workspace()).checkDetached(path, withFixes));
    progress.clear();
    return results;
  }
}
