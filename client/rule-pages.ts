import { commands, extensions, Uri, window } from "vscode";

export const SHOW_RULE_COMMAND = "cudaHygiene.showRule";

function pageOf(extension: Uri, rule: string): Uri {
  return Uri.joinPath(extension, "dist/rules", `${rule}.md`);
}

/** The server links a finding to its rule's Markdown file, which VS Code would open as source text. */
export function linkTarget(extension: Uri, link: string): Uri {
  const uri = Uri.parse(link);
  // Not by the whole path: the server's has its symbolic links resolved.
  const rule = uri.scheme === extension.scheme ? /\/dist\/rules\/([\w-]+)\.md$/.exec(uri.path)?.[1] : undefined;
  return rule ? Uri.from({ scheme: "command", path: SHOW_RULE_COMMAND, query: JSON.stringify([rule]) }) : uri;
}

export async function showRule(extension: Uri, rule: unknown): Promise<void> {
  if (typeof rule !== "string" || !/^[\w-]+$/.test(rule)) throw new Error(`${SHOW_RULE_COMMAND} takes a rule's id`);
  const page = pageOf(extension, rule);
  // It is built in, but can be disabled.
  if (extensions.getExtension("vscode.markdown-language-features"))
    await commands.executeCommand("markdown.showPreviewToSide", page);
  else await window.showTextDocument(page);
}
