import { randomUUID } from "node:crypto";
import { type CancellationToken, type Disposable, EventEmitter, type LogOutputChannel, Uri } from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  TransportKind,
  WorkDoneProgress,
  type WorkDoneProgressReport,
} from "vscode-languageclient/node";
import {
  type FileStatus,
  HIDDEN_NOTIFICATION,
  type InitializationOptions,
  SETTINGS_SECTION,
  STATUS_NOTIFICATION,
} from "../server/protocol";
import { DOCUMENT_SELECTOR } from "./documents";
import { resolveFix } from "./fixes";
import { linkTarget } from "./rule-pages";
import { currentSettings } from "./settings";

/** The language server's process. It starts at the first need, and the library starts it again if it dies. */
export class ServerConnection implements Disposable {
  private readonly changed = new EventEmitter<void>();
  /** The server's state or a file's status changed. */
  readonly onDidChange = this.changed.event;
  private readonly statuses = new Map<string, FileStatus>();
  private client: LanguageClient | undefined;
  private hasCheckedWorkspace = false;

  constructor(
    private readonly extension: Uri,
    private readonly log: LogOutputChannel,
  ) {}

  get wasStarted(): boolean {
    return this.client !== undefined;
  }

  /** It died more often than the library restarts it, or never came up. */
  get isDown(): boolean {
    return this.client?.state === State.Stopped || this.client?.state === State.StartFailed;
  }

  get processId(): number | undefined {
    return this.client?.serverProcess?.pid;
  }

  statusOf(uri: Uri): FileStatus | undefined {
    return this.statuses.get(uri.toString());
  }

  forget(uri: Uri): void {
    this.statuses.delete(uri.toString());
  }

  hidden(uri: Uri): void {
    if (this.client?.isRunning()) void this.client.sendNotification(HIDDEN_NOTIFICATION, { uri: uri.toString() });
  }

  async start(): Promise<LanguageClient> {
    const client = (this.client ??= this.createClient());
    await client.start();
    return client;
  }

  /** With a new client, which has not counted earlier crashes. It also ends a server that no longer answers. */
  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  async execute<Result>(command: string, ...given: unknown[]): Promise<Result> {
    const client = await this.revive();
    return (await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: given })) as Result;
  }

  /** Runs a command that checks every file, which the server then keeps checked. */
  async scan<Summary>(
    command: string,
    onProgress: (report: WorkDoneProgressReport) => void,
    token: CancellationToken,
  ): Promise<Summary> {
    const client = await this.revive();
    const workDoneToken = randomUUID();
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (value) => {
      if (value.kind === "report") onProgress(value);
    });
    try {
      const params = { command, workDoneToken };
      const summary = (await client.sendRequest(ExecuteCommandRequest.type, params, token)) as Summary;
      this.hasCheckedWorkspace ||= !token.isCancellationRequested;
      return summary;
    } finally {
      listener.dispose();
    }
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client
      ?.dispose()
      .catch((error: unknown) => this.log.warn(`The server did not stop in order: ${String(error)}`));
  }

  dispose(): void {
    this.changed.dispose();
  }

  private async revive(): Promise<LanguageClient> {
    if (this.isDown) await this.stop();
    return this.start();
  }

  private createClient(): LanguageClient {
    const client = new LanguageClient(
      "cudaHygiene",
      "CUDA Hygiene",
      { module: Uri.joinPath(this.extension, "dist/cuda-hygiene.js").fsPath, transport: TransportKind.stdio },
      {
        documentSelector: DOCUMENT_SELECTOR,
        initializationOptions: (): InitializationOptions => ({
          settings: currentSettings(),
          showsStatus: true,
          checksWorkspace: this.hasCheckedWorkspace,
        }),
        synchronize: { configurationSection: SETTINGS_SECTION },
        middleware: { resolveCodeAction: resolveFix },
        uriConverters: { code2Protocol: String, protocol2Code: (uri) => linkTarget(this.extension, uri) },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.onNotification(STATUS_NOTIFICATION, (status: FileStatus) => {
      this.statuses.set(status.uri, status);
      this.changed.fire();
    });
    client.onDidChangeState(() => {
      this.statuses.clear();
      this.changed.fire();
    });
    return client;
  }
}
