/** What the client and the server agree on beyond LSP. The client imports this file alone, so it imports nothing. */

const PYTHON_BINDINGS = /\bcuda\.bindings\b|\b(?:from|import)[ \t]+cuda\b|\b(?:cu|cuda|nvrtc)[A-Z]\w*\s*\(/;

/** Whether Python source imports CUDA's bindings or calls one of them. No other Python file is checked. */
export function usesCudaBindings(text: string): boolean {
  return PYTHON_BINDINGS.test(text);
}

export const NOT_CUDA_PYTHON = "it neither imports nor calls CUDA's Python bindings";

/** Why a file of that language has nothing to do with CUDA, where its own text can tell so. */
export function whyUnrelated(language: string | undefined, readText: () => string): string | undefined {
  return language === "python" && !usesCudaBindings(readText()) ? NOT_CUDA_PYTHON : undefined;
}

/** For `workspace/executeCommand`. It publishes the diagnostics of every file, and gives a `WorkspaceSummary`. */
export const CHECK_WORKSPACE_COMMAND = "cuda-hygiene.checkWorkspace";

export interface WorkspaceSummary {
  readonly text: string;
  readonly findings: number;
  readonly skipped: number;
}

export interface InitializationOptions {
  /** Whether the editor wants a `FileStatus` after each check. */
  readonly showsStatus?: boolean;
}

/**
 * From the editor, with a `{ uri }`. VS Code drops a document's pulled diagnostics with its last tab, but may keep the
 * document open for minutes after.
 */
export const HIDDEN_NOTIFICATION = "cuda-hygiene/hidden";

export const STATUS_NOTIFICATION = "cuda-hygiene/status";

export interface FileStatus {
  readonly uri: string;
  readonly state: "checked" | "partly" | "unchecked" | "mistake";
  /** Plain text, a sentence each. */
  readonly details: readonly string[];
}
