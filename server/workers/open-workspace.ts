import type { Parsers } from "../../analysis/syntax/parsers";
import { ProjectFiles } from "../files/project-files";
import { Policy } from "../policy";
import { Workspace } from "../workspace";
import type { ProjectData } from "./job";

/** With `isFinal`, no file can be changed in it. */
export function openWorkspace(
  { policy, listing, overlays, states }: ProjectData,
  parsers: Parsers,
  { isFinal }: { isFinal: boolean },
): Workspace {
  const files = new ProjectFiles(policy.root, listing);
  for (const [path, overlay] of overlays) files.setOverlay(path, overlay);
  files.isFinal = isFinal;
  files.knownStates = states;
  return new Workspace(policy.root, parsers, new Policy(policy), files);
}
