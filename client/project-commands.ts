/** The commands that concern a whole project. */
import { commands, type LogOutputChannel, ProgressLocation, Uri, window, workspace } from "vscode";
import {
  type BaselineSummary,
  CHECK_WORKSPACE_COMMAND,
  CONFIGURATION_COMMAND,
  type WorkspaceSummary,
  WRITE_BASELINE_COMMAND,
} from "../server/protocol";
import { inform } from "./messages";
import type { ServerConnection } from "./server-connection";

const PROBLEMS_COMMAND = "workbench.panel.markers.view.focus";

/** Fills the Problems panel. By its end the user may be typing, in an editor or a terminal, so then nothing moves. */
export async function checkWorkspace(
  server: ServerConnection,
  log: LogOutputChannel,
): Promise<WorkspaceSummary | undefined> {
  if (!hasFolder("check it")) return undefined;
  await commands.executeCommand(PROBLEMS_COMMAND, { preserveFocus: true });
  const summary = await scan<WorkspaceSummary>(server, CHECK_WORKSPACE_COMMAND);
  inform(summary.text, {
    ...(summary.findings > 0 && { "Show Problems": () => commands.executeCommand(PROBLEMS_COMMAND) }),
    ...(summary.skipped > 0 && { "Show Log": () => log.show() }),
  });
  return summary;
}

export async function writeBaseline(server: ServerConnection, log: LogOutputChannel): Promise<void> {
  if (!hasFolder("write its baseline")) return;
  const { text, uris, skipped } = await scan<BaselineSummary>(server, WRITE_BASELINE_COMMAND);
  const open = (): unknown => uris.map((uri) => window.showTextDocument(Uri.parse(uri), { preview: false }));
  inform(text, { ...(uris.length > 0 && { Open: open }), ...(skipped > 0 && { "Show Log": () => log.show() }) });
}

/** That of the active file's project, else of a workspace folder. */
export async function openConfiguration(server: ServerConnection): Promise<void> {
  const active = window.activeTextEditor?.document.uri;
  const folders = workspace.workspaceFolders ?? [];
  let place =
    active?.scheme === "file" && (folders.length === 0 || workspace.getWorkspaceFolder(active)) ? active : undefined;
  if (!place && !hasFolder("configure it")) return;
  place ??= (folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick())?.uri;
  if (place) await window.showTextDocument(Uri.parse(await server.execute(CONFIGURATION_COMMAND, place.toString())));
}

function hasFolder(purpose: string): boolean {
  if (workspace.workspaceFolders?.length) return true;
  inform(`CUDA Hygiene: open a folder to ${purpose}.`);
  return false;
}

/** With a progress notification that can cancel it. */
function scan<Summary>(server: ServerConnection, command: string): Thenable<Summary> {
  let reached = 0;
  return window.withProgress(
    { location: ProgressLocation.Notification, title: "CUDA Hygiene", cancellable: true },
    (progress, token) =>
      server.scan<Summary>(
        command,
        ({ message, percentage = reached }) => {
          progress.report({ message, increment: percentage - reached });
          reached = percentage;
        },
        token,
      ),
  );
}
