import { commands, workspace } from "vscode";
import { SETTINGS_SECTION } from "../server/protocol";
import { inform, warn } from "./messages";

export function currentSettings(): unknown {
  return workspace.getConfiguration().get(SETTINGS_SECTION);
}

export function isEnabled(): boolean {
  return workspace.getConfiguration(SETTINGS_SECTION).get("enable") !== false;
}

export function openSettings(): Thenable<unknown> {
  return commands.executeCommand("workbench.action.openSettings", SETTINGS_SECTION);
}

/** Runs a command that needs the server, or says why it cannot. */
export async function whenEnabled<Result>(command: () => Promise<Result>): Promise<Result | undefined> {
  try {
    if (isEnabled()) return await command();
    inform("CUDA Hygiene is turned off in the settings.", { "Open Settings": openSettings });
  } catch (error) {
    warn(error);
  }
  return undefined;
}
