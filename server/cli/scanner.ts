import { loadBundledParsers } from "../bundled-parser";
import { usualCacheLocation } from "../cache/location";
import type { FileResult, FileResults, WithFixes } from "../file-result";
import type { FixTerms } from "../fixes/group";
import type { FixPlan } from "../fixes/plan";
import type { TargetProject } from "../targets";
import { projectDataOf, WORKER_SCRIPT, type FixJob } from "../workers/job";
import { runPool } from "../workers/pool";
import { inScanOrder, isWorthAWorker, ProjectScanner, usualWorkerCount } from "../workers/project-scanner";
import { Workspace } from "../workspace";
import type { CheckOptions } from "./options";
import { Progress } from "./progress";

/** Each round of fixes checks the file again. */
const FIX_PATIENCE_SECONDS = 600;

/** Checks and fixes the files of one project as they are now, overlays included, in workers where those are worth starting. */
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

  get fixesInWorkers(): boolean {
    return this.options.workersFor(this.project.paths.length) > 0;
  }

  /** A plan for each group, in their order. A worker that fails costs one group its fixes. */
  async planInWorkers(groups: FixJob["groups"], terms: FixTerms): Promise<(FixPlan | undefined)[]> {
    const plans = new Map<string, FixPlan>();
    const firsts = groups.map(([first = ""]) => first);
    const progress = new Progress(groups.length, process.stderr);
    const onResult = (path: string, plan: FixPlan): void => {
      plans.set(path, plan);
      progress.advance();
    };
    const cache = this.readFiles();
    const project = projectDataOf(this.project, cache);
    // A watched file is one where a scan has found harm, which summaries from before the fixes may hide.
    const summaries = terms.watched.length === 0 ? cache.summaries : [];
    await runPool(inScanOrder(firsts), {
      script: WORKER_SCRIPT,
      workerData: { kind: "fix", project, groups, terms, summaries } satisfies FixJob,
      workers: this.options.workersFor(this.project.paths.length),
      patienceSeconds: FIX_PATIENCE_SECONDS,
      onResult,
      onFailure: (path, reason) => onResult(path, { changes: [], fixed: [], refused: [{ path, reason }] }),
    });
    progress.clear();
    return firsts.map((first) => plans.get(first));
  }
}
