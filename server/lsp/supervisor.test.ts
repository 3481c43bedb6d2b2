import { expect, it, onTestFinished } from "vitest";
import { ErrorCodes, Message, type ResponseMessage } from "vscode-languageserver";
import { scratchFolder } from "../../test/support/scratch";
import { Supervisor } from "./supervisor";

/** Answers a request about a document with its text, unless that tells it to fail. */
const WORKER = `
const { parentPort, workerData: { port, failures } } = require("node:worker_threads");
const texts = new Map();
let options;
port.on("message", ({ id, method, params }) => {
  const uri = params?.textDocument?.uri;
  if (method === "initialize") options = params.initializationOptions;
  if (method === "textDocument/didOpen") texts.set(uri, params.textDocument.text);
  if (method === "textDocument/didChange") texts.set(uri, params.contentChanges[0].text);
  if (method === "breaks") throw new Error("broken");
  if (id === undefined) return;
  parentPort.postMessage(uri);
  const text = failures.get(uri) ?? texts.get(uri);
  if (text === "hangs") for (;;);
  if (text === "throws") throw new Error("broken");
  parentPort.postMessage(undefined);
  port.postMessage({ jsonrpc: "2.0", id, result: method === "options" ? options : (text ?? null) });
});`;

class Editor {
  readonly received: Message[] = [];
  status: number | undefined;
  private lastId = 0;
  private readonly supervisor: Supervisor;

  constructor(patienceSeconds = 50) {
    this.supervisor = new Supervisor({
      script: `${scratchFolder({ "worker.cjs": WORKER })}/worker.cjs`,
      patienceSeconds,
      send: (message) => this.received.push(message),
      exit: (status) => (this.status = status),
    });
    onTestFinished(() => this.supervisor.exit());
  }

  notify(method: string, params?: object): void {
    this.supervisor.fromEditor({ jsonrpc: "2.0", method, params } as Message);
  }

  request(method: string, params: object = {}): number {
    this.supervisor.fromEditor({ jsonrpc: "2.0", id: ++this.lastId, method, params } as Message);
    return this.lastId;
  }

  async ask(method: string, params?: object): Promise<unknown> {
    const id = this.request(method, params);
    const find = (): ResponseMessage | undefined =>
      this.received.filter(Message.isResponse).find((one) => one.id === id);
    await expect.poll(find).toBeDefined();
    return find()?.error?.code ?? find()?.result;
  }

  open(uri: string, text: string): void {
    this.notify("textDocument/didOpen", { textDocument: { uri, languageId: "cpp", version: 1, text } });
  }

  textOf(uri: string): Promise<unknown> {
    return this.ask("textDocument/hover", { textDocument: { uri } });
  }
}

it.each([
  ["throws", 50, "its check crashed: broken"],
  ["hangs", 2, "its check took more than 2 seconds"],
])("a worker that %s costs one document, and that is said", async (fault, patienceSeconds, reason) => {
  const editor = new Editor(patienceSeconds);
  await editor.ask("initialize");
  editor.open("file:///good.cu", "first");
  editor.notify("textDocument/didChange", {
    textDocument: { uri: "file:///good.cu", version: 2 },
    contentChanges: [{ text: "second" }],
  });
  editor.open("file:///bad.cu", fault);
  expect(await Promise.all([editor.textOf("file:///bad.cu"), editor.textOf("file:///good.cu")])).toEqual([
    reason,
    "second",
  ]);
  expect(editor.received.filter(Message.isNotification)).toMatchObject([
    { params: { message: `CUDA Hygiene: /bad.cu is not checked until it is saved again, as ${reason}.` } },
  ]);
  expect(editor.received.filter(Message.isResponse)).toHaveLength(3);
});

it("has a new worker check the workspace if the old one had", async () => {
  const editor = new Editor();
  await editor.ask("initialize", { initializationOptions: { showsStatus: true } });
  await editor.ask("workspace/executeCommand", { command: "cuda-hygiene.checkWorkspace" });
  editor.notify("breaks");
  expect(await editor.ask("options")).toEqual({ showsStatus: true, checksWorkspace: true });
});

it("gives up on a request that breaks every worker", async () => {
  const editor = new Editor();
  await editor.ask("initialize");
  editor.request("breaks");
  await expect.poll(() => editor.status).toBe(1);
});

it("answers before initialize and after shutdown as LSP specifies", async () => {
  const editor = new Editor();
  editor.open("file:///early.cu", "dropped");
  expect(await editor.textOf("file:///early.cu")).toBe(ErrorCodes.ServerNotInitialized);
  await editor.ask("initialize");
  expect(await editor.textOf("file:///early.cu")).toBeNull();
  expect(await editor.ask("initialize")).toBe(ErrorCodes.InvalidRequest);
  expect(await editor.ask("shutdown")).toBeNull();
  expect(await editor.textOf("file:///early.cu")).toBe(ErrorCodes.InvalidRequest);
  editor.notify("exit");
  expect(editor.status).toBe(0);
});
