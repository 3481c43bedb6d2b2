import type { Connection, Diagnostic } from "vscode-languageserver";
import { fileUriOf } from "../files/paths";

/** Diagnostics that do not come from a document's own checks: a workspace check's, or a configuration's mistakes. */
export class PushedDiagnostics {
  /** As JSON, by path. */
  private readonly shown = new Map<string, string>();

  constructor(private readonly connection: Connection) {}

  get paths(): string[] {
    return [...this.shown.keys()];
  }

  set(path: string, diagnostics: Diagnostic[]): void {
    const json = JSON.stringify(diagnostics);
    if (json === (this.shown.get(path) ?? "[]")) return;
    if (diagnostics.length > 0) this.shown.set(path, json);
    else this.shown.delete(path);
    void this.connection.sendDiagnostics({ uri: fileUriOf(path), diagnostics });
  }
}
