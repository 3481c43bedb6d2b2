import { type ExtensionContext, Uri, ViewColumn, window, workspace } from "vscode";

/** Opens a fresh copy of one of the walkthrough's examples, which is the user's to fix and to save. */
export async function openExample({ extensionUri, globalStorageUri }: ExtensionContext, name: unknown): Promise<void> {
  const originals = Uri.joinPath(extensionUri, "examples");
  // The storage has a scheme of its own on the desktop, and only files are checked.
  const copies = Uri.joinPath(Uri.file(globalStorageUri.fsPath), "examples");
  const names = (await workspace.fs.readDirectory(originals)).map(([each]) => each);
  if (typeof name !== "string" || !names.includes(name)) throw new Error(`There is no example ${String(name)}`);
  const edited = new Set(workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString()));
  for (const each of names) {
    const copy = Uri.joinPath(copies, each);
    // Not `copy`, which would keep an installed file read-only.
    if (!edited.has(copy.toString()))
      await workspace.fs.writeFile(copy, await workspace.fs.readFile(Uri.joinPath(originals, each)));
  }
  await window.showTextDocument(Uri.joinPath(copies, name), { viewColumn: ViewColumn.Two });
}
