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

/** Like the former, but it accepts all that it finds, and gives a `BaselineSummary`. */
export const WRITE_BASELINE_COMMAND = "cuda-hygiene.writeBaseline";

export interface BaselineSummary {
  readonly text: string;
  /** Of the baselines that were written, one for each project. */
  readonly uris: readonly string[];
  readonly skipped: number;
}

/** It takes the URI of a file or folder, and gives that of its project's configuration, which it creates if need be. */
export const CONFIGURATION_COMMAND = "cuda-hygiene.ensureConfiguration";

/** The key of the settings in `workspace/didChangeConfiguration`. */
export const SETTINGS_SECTION = "cudaHygiene";

export interface InitializationOptions {
  /** What is under `SETTINGS_SECTION`, so that the first check goes by it. */
  readonly settings?: unknown;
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

/** VS Code turns `[text](target)` in a message into a link, and a file can be named so. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}
