import { commands, type LogOutputChannel, ProgressLocation, window, workspace } from "vscode";
import type { WorkspaceSummary } from "../server/protocol";
import type { ServerConnection } from "./server-connection";

/** Fills the Problems panel, with a progress notification that can cancel it. */
export async function checkWorkspace(
  server: ServerConnection,
  log: LogOutputChannel,
): Promise<WorkspaceSummary | undefined> {
  if (!workspace.workspaceFolders?.length) {
    void window.showInformationMessage("CUDA Hygiene: open a folder to check it.");
    return undefined;
  }
  let reached = 0;
  const summary = await window.withProgress(
    { location: ProgressLocation.Notification, title: "CUDA Hygiene", cancellable: true },
    (progress, token) =>
      server.checkWorkspace(({ message, percentage = reached }) => {
        progress.report({ message, increment: percentage - reached });
        reached = percentage;
      }, token),
  );
  if (summary.findings > 0) await commands.executeCommand("workbench.panel.markers.view.focus");
  void window
    .showInformationMessage(summary.text, ...(summary.skipped > 0 ? ["Show Log"] : []))
    .then((choice) => choice && log.show());
  return summary;
}
