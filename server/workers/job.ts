import { join } from "node:path";
import type { WithFixes } from "../file-result";
import type { Overlay } from "../files/project-files";
import type { Listing } from "../files/scan";
import type { PolicyData } from "../policy";
import type { Targets } from "../targets";

/** The build puts it beside the main bundle. */
export const WORKER_SCRIPT = join(__dirname, "worker.js");

/** The worker is then sent paths, and answers each with a `FileResult`, in order. */
export interface CheckJob {
  readonly kind: "check";
  readonly policy: PolicyData;
  readonly listing: Listing;
  readonly overlays: ReadonlyMap<string, Overlay>;
  readonly withFixes: WithFixes;
}

/** The worker walks the editor's folders, and answers once, with a `Survey`. */
export interface SurveyJob {
  readonly kind: "survey";
  readonly folders: readonly string[];
  /** Of the projects that the editor knows, which may be the last good state of a file with a mistake. */
  readonly policies: readonly PolicyData[];
}

export interface Survey extends Omit<Targets, "projects"> {
  readonly projects: readonly { readonly root: string; readonly listing: Listing; readonly paths: readonly string[] }[];
}

export type Job = CheckJob | SurveyJob;
