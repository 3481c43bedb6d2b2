import { join } from "node:path";
import type { MessagePort } from "node:worker_threads";
import type { CacheLocation } from "../cache/location";
import type { ResultCache } from "../cache/result-cache";
import type { PackedSummaries } from "../cache/summaries";
import type { WithFixes } from "../file-result";
import type { FileState, Overlay } from "../files/project-files";
import type { Listing } from "../files/scan";
import type { FixTerms } from "../fixes/group";
import type { PolicyData } from "../policy";
import type { KnownProject } from "../targets";

/** The build puts it beside the main bundle. */
export const WORKER_SCRIPT = join(__dirname, "worker.js");

/** A project as it is handed to another thread. */
export interface ProjectData {
  readonly policy: PolicyData;
  readonly listing: Listing;
  readonly overlays: ReadonlyMap<string, Overlay>;
  readonly states: ReadonlyMap<string, FileState>;
}

export function projectDataOf({ policy, files }: KnownProject, { states }: ResultCache): ProjectData {
  return { policy: policy.data, listing: files.listing, overlays: files.allOverlays(), states };
}

/** The worker is then sent paths, and answers each with a `RecordedResult`, in order. */
export interface CheckJob {
  readonly kind: "check";
  readonly project: ProjectData;
  readonly withFixes: WithFixes;
  readonly summaries: PackedSummaries;
  /** The name of the channel on which further ones come. */
  readonly channel: string;
}

/** The worker is then sent the first path of each group, and answers with its `FixPlan`, in order. */
export interface FixJob {
  readonly kind: "fix";
  readonly project: ProjectData;
  readonly groups: readonly (readonly string[])[];
  readonly terms: FixTerms;
  readonly summaries: PackedSummaries;
}

/** The worker checks the editor's folders, and sends each `FoldersMessage`. */
export interface FoldersJob {
  readonly kind: "folders";
  readonly folders: readonly string[];
  /** Of the projects that the editor knows, which may be the last good state of a file with a mistake. */
  readonly policies: readonly PolicyData[];
  readonly overlays: ReadonlyMap<string, Overlay>;
  readonly location: CacheLocation | undefined;
}

/** The worker serves LSP on the port. To its parent it sends the URI that it starts to work on, then undefined. */
export interface ServeJob {
  readonly kind: "serve";
  readonly port: MessagePort;
  /** In shared memory: how many messages the port has been sent. */
  readonly sent: Int32Array;
  /** Why a document must not be checked, by its URI. */
  readonly failures: Map<string, string>;
  readonly isRestart: boolean;
}

export type Job = CheckJob | FixJob | FoldersJob | ServeJob;
