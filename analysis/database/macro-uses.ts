import type { Span } from "../base/source";
import { isHostLibrary, libraryFunction, type ApiFunction } from "../models/lookup";
import { describesStatus } from "../models/usage";
import { closing, splitAtCommas } from "../syntax/brackets";
import { lex, Scanner, type Token } from "../syntax/lexer";
import { perProject } from "./per-project";

/** `NAME(…, cudaCall(…), …)`. */
export interface WrappedCall {
  readonly wrapper: string;
  readonly span: Span;
  /** Which of how many arguments the call is. */
  readonly position: number;
  readonly count: number;
  readonly api: ApiFunction;
}

/** A bracket that is left open must not cost a reading of all that follows it. */
const MAX_CALL_LENGTH = 10_000;

function statusApiNamed(name: string): ApiFunction | undefined {
  const api = libraryFunction(name);
  return api?.library.status && !isHostLibrary(api.library) && !describesStatus(api) ? api : undefined;
}

function statusCallAt(tokens: readonly Token[], at: number): ApiFunction | undefined {
  const name = tokens[at];
  return name?.kind === "name" && tokens[at + 1]?.text === "(" ? statusApiNamed(name.text) : undefined;
}

/** Whether the word is anywhere followed by such a call, told without reading the rest of the text. */
export function mayWrapCall(text: string, wrapper: string): boolean {
  for (let start = text.indexOf(wrapper); start >= 0; start = text.indexOf(wrapper, start + 1)) {
    const scanner = new Scanner(text, { start: start + wrapper.length });
    let depth = 0;
    do {
      if (!scanner.advance()) break;
      const { kind, spelling } = scanner;
      if (depth === 1 && kind === "name" && statusApiNamed(spelling)) return true;
      depth += spelling === "(" ? 1 : spelling === ")" ? -1 : 0;
    } while (depth > 0 && scanner.start - start < MAX_CALL_LENGTH);
  }
  return false;
}

/** The places where a file gives the status of a CUDA call straight to a macro or function. */
export const wrappedCallsIn = perProject((project, path: string): WrappedCall[] => {
  const tokens = lex(project.files.text.get(path) ?? "");
  const calls: WrappedCall[] = [];
  if (!tokens.some((_, at) => statusCallAt(tokens, at))) return calls;
  tokens.forEach(({ kind, text: wrapper, start, end }, at) => {
    if (kind !== "name" || tokens[at + 1]?.text !== "(" || !/^[;{}):]$|^else$|^#/.test(tokens[at - 1]?.text ?? ""))
      return;
    const list = splitAtCommas(tokens.slice(at + 2, Math.max(at, closing(tokens, at + 1))));
    list.forEach((words, position) => {
      const api = statusCallAt(words, 0);
      if (api && closing(words, 1) === words.length - 1)
        calls.push({ wrapper, span: { path, start, end }, position, count: list.length, api });
    });
  });
  return calls;
});
