/** What the client and the server agree on beyond LSP. The client imports this file alone, so it imports nothing. */

const PYTHON_BINDINGS = /\bcuda\.bindings\b|\b(?:from|import)[ \t]+cuda\b|\b(?:cu|cuda|nvrtc)[A-Z]\w*\s*\(/;

/** Whether Python source imports CUDA's bindings or calls one of them. No other Python file is checked. */
export function usesCudaBindings(text: string): boolean {
  return PYTHON_BINDINGS.test(text);
}
