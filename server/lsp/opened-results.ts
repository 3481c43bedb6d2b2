import type { CacheLocation } from "../cache/location";
import { ResultCache } from "../cache/result-cache";
import type { CheckedFile } from "../file-result";
import type { Notice } from "../notice";
import type { Workspace } from "../workspace";

interface Caches {
  readonly policy: string;
  readonly scanned: ResultCache;
  readonly opened: ResultCache;
}

/** The cache as the editor uses it: a file shows the findings of an earlier run or of a scan as soon as it is opened. */
export class OpenedResults {
  private readonly caches = new WeakMap<Workspace, Caches>();

  constructor(private readonly location: CacheLocation | undefined) {}

  find(workspace: Workspace, path: string): CheckedFile | undefined {
    const { scanned, opened } = this.cachesOf(workspace);
    return opened.get(path, false) ?? scanned.get(path, false);
  }

  /** Gives the reason if it cannot be written. */
  keep(workspace: Workspace, paths: readonly string[]): Notice | undefined {
    const { opened } = this.cachesOf(workspace);
    for (const path of paths) if (!opened.get(path, false)) opened.add(path, false, workspace.checkForCache(path));
    return opened.save("opened");
  }

  /** Caught up with the files. */
  private cachesOf(workspace: Workspace): Caches {
    const { files } = workspace;
    const policy = JSON.stringify(workspace.policy.data);
    let caches = this.caches.get(workspace);
    if (caches?.policy === policy) {
      for (const cache of [caches.scanned, caches.opened]) cache.readFilesAgain();
    } else {
      const opened = new ResultCache(files, workspace.policy, this.location, ["opened"]);
      caches = { policy, opened, scanned: new ResultCache(files, workspace.policy, this.location, ["saved"]) };
      this.caches.set(workspace, caches);
    }
    for (const cache of [caches.scanned, caches.opened]) cache.catchUp();
    return caches;
  }
}
