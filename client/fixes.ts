import { CancellationError, type CancellationToken, type CodeAction, window } from "vscode";
import type { ResolveCodeActionSignature } from "vscode-languageclient";
import { warn } from "./messages";

/** Gets the edits of a chosen fix. VS Code would drop a refusal in silence. */
export async function resolveFix(
  action: CodeAction,
  token: CancellationToken,
  next: ResolveCodeActionSignature,
): Promise<CodeAction> {
  try {
    return showingOtherFile((await next(action, token)) ?? action);
  } catch (error) {
    if (token.isCancellationRequested) throw error;
    // The library turns the server's "content modified" into a cancellation.
    const isStale = error instanceof CancellationError;
    warn(isStale ? "Not fixed: the code has changed since this fix was offered. Open the quick fixes again." : error);
    return action;
  }
}

/** Undo works on the file in view, so a fix that leaves that one alone ends in the file that it edits. */
function showingOtherFile(action: CodeAction): CodeAction {
  const entries = action.edit?.entries() ?? [];
  const active = window.activeTextEditor?.document.uri.toString();
  const [first] = entries;
  if (!first || entries.some(([uri]) => uri.toString() === active)) return action;
  const [uri, [edit]] = first;
  const selection = edit?.range.with({ end: edit.range.start });
  action.command = { title: action.title, command: "vscode.open", arguments: [uri, { selection, preview: false }] };
  return action;
}
