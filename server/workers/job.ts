import type { Overlay } from "../files/project-files";
import type { Listing } from "../files/scan";
import type { PolicyData } from "../policy";

/** What a worker is started with. It is then sent paths, and answers each with a `FileResult`, in order. */
export interface Job {
  readonly policy: PolicyData;
  readonly listing: Listing;
  readonly overlays: ReadonlyMap<string, Overlay>;
  readonly withFixes: boolean;
}
