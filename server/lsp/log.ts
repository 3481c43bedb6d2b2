import type { RemoteConsole } from "vscode-languageserver";
import type { FileResult } from "../file-result";
import type { Notice } from "../notice";
import { printable } from "../wording";
import type { EditorSettings, SettingValues } from "./settings";

const QUIETEST_FIRST: readonly SettingValues["logLevel"][] = ["error", "warning", "info", "debug"];

/** The editor's log channel. A file is checked at every keystroke, so each notice is written once. */
export class Log {
  private readonly written = new Set<string>();

  constructor(
    private readonly console: RemoteConsole,
    private readonly settings: EditorSettings,
  ) {}

  /** Sent as an info, or VS Code would hold it back until the channel's own level is raised too. */
  debug(message: string): void {
    if (this.includes("debug")) this.console.info(printable(message));
  }

  info(message: string): void {
    if (this.includes("info")) this.console.info(printable(message));
  }

  error(message: string): void {
    this.console.error(printable(message));
  }

  notice({ path, reason }: Notice): void {
    if (!this.includes("warning")) return;
    const message = printable(`${path}: ${reason}`);
    if (!this.written.has(message)) this.console.warn(message);
    this.written.add(message);
  }

  skips(path: string, result: FileResult): void {
    if ("problem" in result) return this.notice({ path, reason: `skipped: ${result.problem}` });
    for (const { name, reason } of result.skipped) {
      this.notice({ path, reason: `skipped function \`${name}\`, because ${reason}` });
    }
  }

  private includes(level: SettingValues["logLevel"]): boolean {
    return QUIETEST_FIRST.indexOf(level) <= QUIETEST_FIRST.indexOf(this.settings.values.logLevel);
  }
}
