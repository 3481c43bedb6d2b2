import { type ExtensionContext, type TextDocument, workspace } from "vscode";
import { LanguageClient, RevealOutputChannelOn, TransportKind } from "vscode-languageclient/node";
import { usesCudaBindings } from "../server/protocol";

const LANGUAGES = ["cuda-cpp", "cpp", "c", "python"];
/** Not `git` and the like: the old side of a diff would repeat every finding in the Problems panel. */
const SCHEMES = ["file", "untitled"];

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  const startFor = (document: TextDocument): void => {
    if (client || !needsServer(document)) return;
    client = new LanguageClient(
      "cudaHygiene",
      "CUDA Hygiene",
      { module: context.asAbsolutePath("dist/cuda-hygiene.js"), transport: TransportKind.stdio },
      {
        documentSelector: LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    void client.start();
  };
  workspace.textDocuments.forEach(startFor);
  context.subscriptions.push(
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidChangeTextDocument(({ document }) => startFor(document)),
  );
}

function needsServer(document: TextDocument): boolean {
  if (!LANGUAGES.includes(document.languageId) || !SCHEMES.includes(document.uri.scheme)) return false;
  return document.languageId !== "python" || usesCudaBindings(document.getText());
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
