/** What the launcher tells the suite, through the environment. */
export const SESSION_VARIABLE = "CUDA_HYGIENE_TEST_SESSION";

/** Each is one start of the editor. */
export type SessionKind = "trusted" | "untrusted" | "pictures";

export interface Session {
  readonly kind: SessionKind;
  /** Where the window's Chromium writes its debugging port. */
  readonly browserFolder: string;
  readonly clangd?: string;
  readonly picturesFolder?: string;
  /** Runs only the tests whose name matches this pattern. */
  readonly only?: string;
}

export function currentSession(): Session {
  return JSON.parse(process.env[SESSION_VARIABLE] ?? "") as Session;
}
