import { execFileSync, spawn } from "node:child_process";
import * as lsp from "vscode-languageserver-protocol/node";
import { URI } from "vscode-uri";
import { COMMAND } from "./measure";

/** The built language server, with one document open. */
export interface OpenDocument {
  /** Each ends when the diagnostics have arrived. */
  edit(range: lsp.Range, text: string): Promise<void>;
  residentMib(): number;
}

/** `work` starts once the first diagnostics have arrived. */
export async function withServer<Result>(
  root: string,
  path: string,
  text: string,
  work: (document: OpenDocument) => Promise<Result>,
): Promise<Result> {
  const server = spawn(process.execPath, [COMMAND, "--stdio"], { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
  connection.listen();
  const uri = URI.file(path).toString();
  let version = 1;
  const pull = (): Promise<unknown> =>
    connection.sendRequest(lsp.DocumentDiagnosticRequest.type, { textDocument: { uri } });
  try {
    const capabilities = { textDocument: { diagnostic: {} } };
    await connection.sendRequest(lsp.InitializeRequest.type, {
      processId: null,
      rootUri: URI.file(root).toString(),
      capabilities,
    });
    await connection.sendNotification(lsp.InitializedNotification.type, {});
    const textDocument = { uri, languageId: "cuda-cpp", version, text };
    await connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
    await pull();
    return await work({
      edit: async (range, typed) => {
        const change = { textDocument: { uri, version: ++version }, contentChanges: [{ range, text: typed }] };
        await connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, change);
        await pull();
      },
      residentMib: () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024,
    });
  } finally {
    connection.dispose();
    server.kill();
  }
}
