import { isHostLibrary, libraryFunction, type ApiFunction } from "../catalog/lookup";
import { describesStatus } from "../catalog/usage";
import type { Span } from "../source";
import { closing, splitAtCommas } from "../syntax/brackets";
import { lex, type Token } from "../syntax/lexer";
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

function statusCallAt(tokens: readonly Token[], at: number): ApiFunction | undefined {
  const name = tokens[at];
  const api = name?.kind === "name" && tokens[at + 1]?.text === "(" ? libraryFunction(name.text) : undefined;
  return api?.library.status && !isHostLibrary(api.library) && !describesStatus(api) ? api : undefined;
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
