import { commands, type ExtensionContext, type TextDocument, window, workspace } from "vscode";
import { contributes } from "../package.json";
import { SETTINGS_SECTION } from "../server/protocol";
import { hiddenBy, whyNotServed } from "./documents";
import { openExample } from "./examples";
import { checkWorkspace, openConfiguration, writeBaseline } from "./project-commands";
import { SHOW_RULE_COMMAND, showRule } from "./rule-pages";
import { ServerConnection } from "./server-connection";
import { isEnabled, openSettings, whenEnabled } from "./settings";
import { type ShownStatus, StatusItem } from "./status-item";

const MENU_COMMAND = "cudaHygiene.showMenu";

/** What VS Code gives a test no other way to see. */
export interface ExtensionApi {
  status(): ShownStatus | undefined;
  serverProcessId(): number | undefined;
}

let active: ServerConnection | undefined;

export function activate(context: ExtensionContext): ExtensionApi {
  const log = window.createOutputChannel("CUDA Hygiene", { log: true });
  const server = (active = new ServerConnection(context.extensionUri, log));
  const status = new StatusItem(server, MENU_COMMAND);
  const startFor = (document: TextDocument): void => {
    if (server.wasStarted || whyNotServed(document) !== undefined) return;
    server.start().catch((error: unknown) => log.error(`The server did not start: ${String(error)}`));
  };
  const followSettings = async (): Promise<void> => {
    if (!isEnabled()) await server.stop();
    workspace.textDocuments.forEach(startFor);
    status.update();
  };
  const { id } = context.extension;

  context.subscriptions.push(
    log,
    server,
    status,
    server.onDidChange(() => status.update()),
    window.onDidChangeActiveTextEditor(() => status.update()),
    // A change of language mode opens the document anew.
    workspace.onDidOpenTextDocument((document) => {
      startFor(document);
      status.update();
    }),
    workspace.onDidChangeTextDocument(({ document }) => startFor(document)),
    workspace.onDidCloseTextDocument(({ uri }) => server.forget(uri)),
    window.tabGroups.onDidChangeTabs(({ closed }) => hiddenBy(closed).forEach((uri) => server.hidden(uri))),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTINGS_SECTION) && followSettings()),
    commands.registerCommand("cudaHygiene.checkWorkspace", () => whenEnabled(() => checkWorkspace(server, log))),
    commands.registerCommand("cudaHygiene.writeBaseline", () => whenEnabled(() => writeBaseline(server, log))),
    commands.registerCommand("cudaHygiene.openConfiguration", () => whenEnabled(() => openConfiguration(server))),
    commands.registerCommand("cudaHygiene.restart", () => whenEnabled(() => server.restart())),
    commands.registerCommand("cudaHygiene.openSettings", openSettings),
    commands.registerCommand("cudaHygiene.openWalkthrough", () =>
      commands.executeCommand("workbench.action.openWalkthrough", `${id}#start`),
    ),
    commands.registerCommand("cudaHygiene.openExample", (name: unknown) => openExample(context, name)),
    commands.registerCommand(SHOW_RULE_COMMAND, (rule: unknown) => showRule(context.extensionUri, rule)),
    commands.registerCommand("cudaHygiene.showLog", () => log.show()),
    commands.registerCommand(MENU_COMMAND, showMenu),
  );
  workspace.textDocuments.forEach(startFor);
  status.update();
  return { status: () => status.shown, serverProcessId: () => server.processId };
}

async function showMenu(): Promise<void> {
  const items = contributes.commands.map(({ title, command }) => ({ label: title, command }));
  const choice = await window.showQuickPick(items, { title: "CUDA Hygiene" });
  if (choice) await commands.executeCommand(choice.command);
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}
