import { usualCacheLocation } from "../cache/location";
import type { FileResult, FileResults, WithFixes } from "../file-result";
import type { TargetProject } from "../targets";
import { isWorthAWorker, ProjectScanner, usualWorkerCount } from "../workers/project-scanner";
import { loadBundledParsers } from "../bundled-parser";
import { Workspace } from "../workspace";
import type { CheckOptions } from "./options";
import { Progress } from "./progress";

/** Checks the files of one project as they are now, overlays included, in workers where those are worth starting. */
export class Scanner extends ProjectScanner {
  private inMainThread: Workspace | undefined;

  constructor(project: TargetProject, { jobs, cache }: Pick<CheckOptions, "jobs" | "cache">) {
    const workersFor = (files: number): number => jobs ?? (isWorthAWorker(files) ? usualWorkerCount(files) : 0);
    const location = cache === false ? undefined : usualCacheLocation();
    super(project, { location, workersFor, loadParsers: loadBundledParsers });
  }

  async workspace(): Promise<Workspace> {
    const { root, policy, files } = this.project;
    return (this.inMainThread ??= new Workspace(root, await loadBundledParsers(), policy, files));
  }

  async scan(withFixes: WithFixes): Promise<FileResults> {
    const results = new Map<string, FileResult>();
    const progress = new Progress(this.project.paths.length, process.stderr);
    await this.check(withFixes, (path, result) => {
      results.set(path, result);
      progress.advance();
    });
    progress.clear();
    return results;
  }
}
