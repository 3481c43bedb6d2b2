import type { RemoteConsole } from "vscode-languageserver";
import type { FileResult } from "../file-result";
import type { Notice } from "../notice";
import { printable } from "../wording";

/** The editor's log channel. A file is checked at every keystroke, so each notice is written once. */
export class Log {
  private readonly written = new Set<string>();

  constructor(private readonly console: RemoteConsole) {}

  info(message: string): void {
    this.console.info(printable(message));
  }

  error(message: string): void {
    this.console.error(printable(message));
  }

  notice({ path, reason }: Notice): void {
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
}
