import { type Disposable, StatusBarAlignment, type TextDocument, ThemeColor, window } from "vscode";
import type { FileStatus } from "../server/protocol";
import { isOfInterest, whyNotServed } from "./documents";
import type { ServerConnection } from "./server-connection";

type State = FileStatus["state"] | "checking" | "down";

const LABELS: Record<State, string> = {
  checking: "$(loading~spin) CUDA Hygiene",
  checked: "$(check) CUDA Hygiene",
  partly: "$(warning) CUDA Hygiene: partly checked",
  unchecked: "$(circle-slash) CUDA Hygiene: not checked",
  mistake: "$(error) CUDA Hygiene: configuration",
  down: "$(error) CUDA Hygiene: stopped",
};
const MAX_DETAILS = 12;

export interface ShownStatus {
  readonly state: State;
  readonly details: readonly string[];
}

/** Says how far the active file is checked, and why not. */
export class StatusItem implements Disposable {
  private readonly item = window.createStatusBarItem("cudaHygiene.status", StatusBarAlignment.Right);
  shown: ShownStatus | undefined;

  constructor(
    private readonly server: ServerConnection,
    command: string,
  ) {
    this.item.name = "CUDA Hygiene";
    this.item.command = command;
  }

  update(): void {
    const document = window.activeTextEditor?.document;
    this.shown = document && this.statusOf(document);
    if (!this.shown) return this.item.hide();
    const { state, details } = this.shown;
    this.item.text = LABELS[state];
    // Plain text: the details quote the user's code.
    this.item.tooltip = [...details.slice(0, MAX_DETAILS), ...(details.length > MAX_DETAILS ? ["…"] : [])].join("\n");
    const isFault = state === "mistake" || state === "down";
    this.item.backgroundColor = isFault ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }

  private statusOf(document: TextDocument): ShownStatus | undefined {
    const { server } = this;
    // A Python project with no CUDA in it never hears of this extension.
    if (!isOfInterest(document) || (document.languageId === "python" && !server.wasStarted)) return undefined;
    const reason = whyNotServed(document);
    if (reason !== undefined) return { state: "unchecked", details: [`Not checked: ${reason}.`] };
    if (server.isDown)
      return { state: "down", details: ["The server has stopped. Click to restart it or read its log."] };
    return server.statusOf(document.uri) ?? { state: "checking", details: ["Checking…"] };
  }
}
