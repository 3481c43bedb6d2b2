/** What the client and the server agree on beyond LSP. The client imports this file alone, so it imports nothing. */

const PYTHON_BINDINGS = [
  /\bcuda\.bindings\b|\b(?:from|import)[ \t]+(?:cuda|hip|cupy\.cuda|cupy_backends)\b/,
  /\.cuda\.(?:runtime|driver|nvrtc|nccl|cu(?:blas|sparse|solver|rand|dnn|tensor))\b/,
  /\b(?:(?:cu|hip)(?:da|blas|sparse|solver|fft|rand|dnn|tensor)?|(?:nv|hip)rtc|nvJitLink|nccl)[A-Z]\w*\s*\(/,
];

/** Whether Python source imports bindings of CUDA or HIP, or calls one of their functions. */
export function usesCudaBindings(text: string): boolean {
  return PYTHON_BINDINGS.some((pattern) => pattern.test(text));
}

export const NOT_CUDA_PYTHON = "it neither imports nor calls CUDA's Python bindings";

/** Why a file of that language has nothing to do with CUDA, where its own text can tell so. `configured` names further functions that count. */
export function whyUnrelated(
  language: string | undefined,
  readText: () => string,
  configured: readonly string[] = [],
): string | undefined {
  if (language !== "python") return undefined;
  const text = readText();
  return usesCudaBindings(text) || configured.some((name) => text.includes(name)) ? undefined : NOT_CUDA_PYTHON;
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
  /** An earlier server had checked the workspace, so this one does too. */
  readonly checksWorkspace?: boolean;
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
