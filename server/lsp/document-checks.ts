import { groupBy } from "../../analysis/base/collections";
import { describeError } from "../errors";
import type { FileResult } from "../file-result";
import type { AnalysisQueue } from "./analysis-queue";
import type { Log } from "./log";
import type { Located, OpenProjects } from "./open-projects";
import type { OpenedResults } from "./opened-results";

/** A first check that is done sooner shows all its findings at once. */
const EARLY_AFTER_MILLISECONDS = 1000;
/** With auto-save, each pause in typing is a save. */
const KEEP_AFTER_MILLISECONDS = 5000;

/** Checks documents. The first check of one reads its callees, and so is long: it has the cache, and starts at the cursor. */
export class DocumentChecks {
  /** When each first check began that is not done. */
  private readonly firstChecks = new Map<string, number>();
  private readonly checked = new Set<string>();
  private readonly cursors = new Map<string, number>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly projects: OpenProjects,
    private readonly queue: AnalysisQueue,
    private readonly results: OpenedResults,
    private readonly log: Log,
  ) {}

  /** LSP does not tell where the cursor is, but editors ask for the code actions there. */
  noteCursor(uri: string, offset: number): void {
    this.cursors.set(uri, offset);
  }

  forget(uri: string): void {
    for (const known of [this.firstChecks, this.checked, this.cursors]) known.delete(uri);
  }

  saved(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.keep([...this.checked]), KEEP_AFTER_MILLISECONDS);
  }

  /** For work in the queue. */
  check(uri: string, onEarly: (result: FileResult) => void): FileResult {
    const located = this.projects.locate(uri);
    const { workspace, path, whyLeftOut } = located;
    const problem = whyLeftOut ?? workspace.whyUnrelated(path);
    if (problem !== undefined) return { problem };
    const start = performance.now();
    const result = this.checked.has(uri) ? workspace.check(path) : this.checkFirst(uri, located, onEarly);
    this.log.debug(`Checked ${path} in ${Math.round(performance.now() - start)} ms.`);
    for (const notice of [...workspace.policy.configuration.notices, ...workspace.files.notices])
      this.log.notice(notice);
    this.log.skips(path, result);
    return result;
  }

  private checkFirst(uri: string, { workspace, path }: Located, onEarly: (result: FileResult) => void): FileResult {
    const start = this.firstChecks.get(uri) ?? performance.now();
    let result: FileResult | undefined = this.firstChecks.has(uri) ? undefined : this.results.find(workspace, path);
    if (!result) {
      this.firstChecks.set(uri, start);
      for (const early of workspace.checkOutwardsFrom(path, this.cursors.get(uri) ?? 0))
        if (performance.now() - start > EARLY_AFTER_MILLISECONDS) onEarly(early);
      result = workspace.check(path);
    }
    this.firstChecks.delete(uri);
    this.checked.add(uri);
    // After a cached result, this has the analysis ready for the first key and the first fix.
    this.keep([uri]);
    return result;
  }

  private keep(uris: readonly string[]): void {
    const report = (error: unknown): void => this.log.error(`Results are not cached: ${describeError(error)}`);
    const locate = (): Located[] =>
      uris.flatMap((uri) => (this.checked.has(uri) ? this.projects.locate(uri) : [])).filter((one) => !one.whyLeftOut);
    for (const uri of uris) {
      const check = (): unknown => {
        const { workspace, path, whyLeftOut } = this.projects.locate(uri);
        return this.checked.has(uri) && whyLeftOut === undefined && workspace.check(path);
      };
      this.queue.inBackground(uri, check).catch(report);
    }
    const write = (): void => {
      for (const [workspace, located] of groupBy(locate(), ({ workspace }) => workspace)) {
        const paths = located.map(({ path }) => path);
        const notice = this.results.keep(workspace, paths);
        if (notice) this.log.notice(notice);
      }
    };
    if (uris[0] !== undefined) this.queue.inBackground(uris[0], write).catch(report);
  }
}
