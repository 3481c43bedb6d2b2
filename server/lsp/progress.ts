import type { CancellationToken, Connection, ProgressToken, WorkDoneProgressReporter } from "vscode-languageserver";

/** Shows long work in the editor. The signal fires when the request is cancelled, or the user cancels the progress. */
export async function withProgress<Result>(
  { window }: Connection,
  title: string,
  editorsToken: ProgressToken | undefined,
  request: CancellationToken,
  work: (progress: WorkDoneProgressReporter, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const own = editorsToken === undefined ? await window.createWorkDoneProgress() : undefined;
  const progress = own ?? window.attachWorkDoneProgress(editorsToken);
  const cancellation = new AbortController();
  for (const token of own ? [request, own.token] : [request]) {
    if (token.isCancellationRequested) cancellation.abort();
    token.onCancellationRequested(() => cancellation.abort());
  }
  progress.begin(title, 0, undefined, true);
  try {
    return await work(progress, cancellation.signal);
  } finally {
    progress.done();
  }
}
