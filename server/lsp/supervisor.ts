import { MessageChannel, Worker, type MessagePort } from "node:worker_threads";
import {
  ErrorCodes,
  ExitNotification,
  InitializeRequest,
  Message,
  MessageType,
  ShowMessageNotification,
  ShutdownRequest,
  type InitializeParams,
  type NotificationMessage,
  type RequestMessage,
  type ResponseMessage,
} from "vscode-languageserver";
import { describeError } from "../errors";
import { filePathOf } from "../files/paths";
import { withoutLinks } from "../protocol";
import { printable } from "../wording";
import type { ServeJob } from "../workers/job";
import { LARGE_HEAP_MIB, STACK_MIB } from "../workers/pool";
import { EditorState } from "./editor-state";

/** Failures that no document accounts for. After that many, starting again will not help. */
const MAX_UNEXPLAINED_FAILURES = 3;
const EDITOR_CHECK_MILLISECONDS = 3000;

export interface SupervisorOptions {
  readonly script: string;
  /** For one piece of work on one document. */
  readonly patienceSeconds: number;
  readonly send: (message: Message) => void;
  readonly exit: (status: number) => void;
}

/**
 * The server's main thread. It passes LSP between the editor and a worker, which does all else. If that crashes or
 * hangs, a new one takes over, and leaves out the document that the old one was working on.
 */
export class Supervisor {
  private readonly state = new EditorState();
  private phase: "new" | "running" | "shut down" = "new";
  private worker: { readonly thread: Worker; readonly port: MessagePort; readonly sent: Int32Array } | undefined;
  /** It starts the ids of a worker's requests, so that a late answer does not reach the next worker. */
  private generation = 0;
  private unexplainedFailures = 0;

  constructor(private readonly options: SupervisorOptions) {
    this.startWorker();
  }

  fromEditor(message: Message): void {
    if (Message.isRequest(message)) return this.onRequest(message);
    if (Message.isNotification(message) && message.method === ExitNotification.method) return this.exit();
    if (this.phase !== "running") return;
    if (Message.isNotification(message)) {
      this.state.noteFromEditor(message);
      this.toWorker(message);
    } else if (Message.isResponse(message)) {
      const [generation, id] = String(message.id).split(":").map(Number);
      if (generation === this.generation) this.toWorker({ ...message, id: id ?? null });
    }
  }

  exit(): void {
    const { worker } = this;
    this.worker = undefined;
    void worker?.thread.terminate();
    this.options.exit(this.phase === "shut down" ? 0 : 1);
  }

  private onRequest(request: RequestMessage): void {
    const answer = (outcome: Pick<ResponseMessage, "result" | "error">): void => {
      const response: ResponseMessage = { jsonrpc: "2.0", id: request.id, ...outcome };
      this.options.send(response);
    };
    const refuse = (code: number, message: string): void => answer({ error: { code, message } });
    const isInitialize = request.method === InitializeRequest.method;
    if (this.phase === "shut down") return refuse(ErrorCodes.InvalidRequest, "The server has been shut down.");
    if (this.phase === "new" && !isInitialize)
      return refuse(ErrorCodes.ServerNotInitialized, "The server has not been initialized.");
    if (this.phase === "running" && isInitialize)
      return refuse(ErrorCodes.InvalidRequest, "The server has been initialized already.");
    if (request.method === ShutdownRequest.method) {
      this.phase = "shut down";
      return answer({ result: null });
    }
    this.phase = "running";
    const passed = isInitialize ? this.watchEditorProcess(request) : request;
    this.state.noteFromEditor(passed);
    this.toWorker(passed);
  }

  /** A server must not outlive its editor. Gives the request without the process, or the worker would watch it too. */
  private watchEditorProcess(request: RequestMessage): RequestMessage {
    const params = request.params as InitializeParams | undefined;
    const check = (id: number): void => {
      try {
        process.kill(id, 0);
      } catch {
        this.exit();
      }
    };
    if (params?.processId) setInterval(check, EDITOR_CHECK_MILLISECONDS, params.processId).unref();
    return { ...request, params: { ...params, processId: null } };
  }

  private toWorker(message: NotificationMessage | ResponseMessage): void {
    if (!this.worker) return;
    this.worker.port.postMessage(message);
    Atomics.add(this.worker.sent, 0, 1);
  }

  private fromWorker(message: Message): void {
    if (Message.isRequest(message))
      this.options.send({ ...message, id: `${this.generation}:${message.id}` } as RequestMessage);
    else if (this.state.noteFromServer(message)) this.options.send(message);
  }

  private startWorker(): void {
    const { script, patienceSeconds } = this.options;
    const { port1: port, port2 } = new MessageChannel();
    const sent = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const isRestart = this.generation++ > 0;
    const thread = new Worker(script, {
      workerData: { kind: "serve", port: port2, sent, failures: this.state.failures, isRestart } satisfies ServeJob,
      transferList: [port2],
      resourceLimits: { maxOldGenerationSizeMb: LARGE_HEAP_MIB, stackSizeMb: STACK_MIB },
      // Standard output carries LSP.
      stdout: true,
    });
    thread.stdout.pipe(process.stderr);
    this.worker = { thread, port, sent };
    let reason = "its check crashed";
    let document: string | undefined;
    let watchdog: NodeJS.Timeout | undefined;
    const giveUp = (): void => {
      reason = `its check took more than ${patienceSeconds} seconds`;
      void thread.terminate();
    };
    port.on("message", (message: Message) => this.fromWorker(message));
    thread.on("message", (workingOn: string | undefined) => {
      clearTimeout(watchdog);
      document = workingOn;
      if (workingOn !== undefined) watchdog = setTimeout(giveUp, patienceSeconds * 1000);
    });
    thread.on("error", (error) => (reason += `: ${describeError(error)}`));
    thread.on("exit", () => {
      clearTimeout(watchdog);
      port.removeAllListeners("message");
      if (this.worker?.thread === thread && this.phase !== "shut down") this.recover(document, reason);
    });
  }

  private recover(document: string | undefined, reason: string): void {
    const isExplained = document !== undefined && !this.state.failures.has(document);
    const message = isExplained
      ? `${filePathOf(document) ?? document} is not checked until it is saved again, as ${reason}.`
      : `The analysis stopped: ${reason}.`;
    this.options.send({
      jsonrpc: "2.0",
      method: ShowMessageNotification.method,
      params: { type: MessageType.Warning, message: `CUDA Hygiene: ${withoutLinks(printable(message))}` },
    } as NotificationMessage);
    if (isExplained) this.state.failures.set(document, reason);
    else if (++this.unexplainedFailures > MAX_UNEXPLAINED_FAILURES) return this.exit();
    for (const clearing of this.state.clearPublished()) this.options.send(clearing);
    this.startWorker();
    for (const earlier of this.state.replay()) this.toWorker(earlier);
  }
}
