import { StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { WORKER_SCRIPT } from "../workers/job";
import { Supervisor } from "./supervisor";

/** Far above what the largest file takes. Until then, no other file is checked. */
const PATIENCE_SECONDS = 60;

/** Serves LSP on standard input and output until the editor ends it. */
export function startServer(): void {
  const reader = new StreamMessageReader(process.stdin);
  const writer = new StreamMessageWriter(process.stdout);
  const supervisor = new Supervisor({
    script: WORKER_SCRIPT,
    patienceSeconds: PATIENCE_SECONDS,
    // A write fails only when the editor has gone, which the reader notices too.
    send: (message) => void writer.write(message).catch(() => undefined),
    exit: (status) => process.exit(status),
  });
  reader.onClose(() => supervisor.exit());
  reader.listen((message) => supervisor.fromEditor(message));
}
