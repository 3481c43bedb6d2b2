import type { ExtensionContext } from "vscode";
import { LanguageClient, RevealOutputChannelOn, TransportKind } from "vscode-languageclient/node";

const LANGUAGES = ["cuda-cpp", "cpp", "c"];
/** Not `git` and the like: the old side of a diff would repeat every finding in the Problems panel. */
const SCHEMES = ["file", "untitled"];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  client = new LanguageClient(
    "cudaHygiene",
    "CUDA Hygiene",
    { module: context.asAbsolutePath("dist/cuda-hygiene.js"), transport: TransportKind.stdio },
    {
      documentSelector: LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
