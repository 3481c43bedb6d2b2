import { execFileSync, spawn } from "node:child_process";
import * as lsp from "vscode-languageserver-protocol/node";
import { URI } from "vscode-uri";
import { COMMAND, inScratchFolder } from "./measure";

/** A document that is open in the built language server. Each request ends when its answer has arrived. */
export interface OpenDocument {
  pull(): Promise<unknown>;
  /** It pulls too. */
  edit(range: lsp.Range, text: string): Promise<void>;
  hover(position: lsp.Position): Promise<lsp.Hover | null>;
}

export interface Server {
  open(path: string, text: string): Promise<OpenDocument>;
  residentMib(): number;
}

/** Without `cache`, it starts with an empty one. */
export async function withServer<Result>(
  root: string,
  work: (server: Server) => Promise<Result>,
  cache?: string,
): Promise<Result> {
  if (cache === undefined) return inScratchFolder({}, (empty) => withServer(root, work, empty));
  const child = spawn(process.execPath, [COMMAND, "--stdio"], {
    cwd: root,
    env: { ...process.env, XDG_CACHE_HOME: cache },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = new Promise((resolve) => child.on("exit", resolve));
  const connection = lsp.createProtocolConnection(child.stdout, child.stdin);
  connection.onRequest(lsp.DiagnosticRefreshRequest.type, () => undefined);
  connection.listen();
  try {
    await connection.sendRequest(lsp.InitializeRequest.type, {
      processId: null,
      rootUri: URI.file(root).toString(),
      capabilities: { textDocument: { diagnostic: {} }, workspace: { diagnostics: { refreshSupport: true } } },
    });
    await connection.sendNotification(lsp.InitializedNotification.type, {});
    return await work({
      open: (path, text) => open(connection, URI.file(path).toString(), text),
      residentMib: () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024,
    });
  } finally {
    connection.dispose();
    child.kill();
    await exited;
  }
}

async function open(connection: lsp.ProtocolConnection, uri: string, text: string): Promise<OpenDocument> {
  let version = 1;
  const textDocument = { uri, languageId: "cuda-cpp", version, text };
  await connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
  const pull = (): Promise<unknown> =>
    connection.sendRequest(lsp.DocumentDiagnosticRequest.type, { textDocument: { uri } });
  return {
    pull,
    edit: async (range, typed) => {
      const change = { textDocument: { uri, version: ++version }, contentChanges: [{ range, text: typed }] };
      await connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, change);
      await pull();
    },
    hover: (position) => connection.sendRequest(lsp.HoverRequest.type, { textDocument: { uri }, position }),
  };
}
