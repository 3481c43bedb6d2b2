import { isHostLibrary, libraryFunction, type ApiFunction } from "../catalog/lookup";
import { describesStatus } from "../catalog/usage";
import type { Span } from "../source";
import { closing, splitAtCommas } from "../syntax/brackets";
import { lex } from "../syntax/lexer";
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

/** The places where a file gives the status of a CUDA call straight to a macro or function. */
export const wrappedCallsIn = perProject((project, path: string): WrappedCall[] => {
  const tokens = lex(project.files.text.get(path) ?? "");
  return tokens.flatMap(({ kind, text: wrapper, start, end }, at) => {
    if (kind !== "name" || tokens[at + 1]?.text !== "(" || !/^[;{}):]$|^else$|^#/.test(tokens[at - 1]?.text ?? ""))
      return [];
    const list = splitAtCommas(tokens.slice(at + 2, Math.max(at, closing(tokens, at + 1))));
    return list.flatMap((words, position) => {
      const isWholeCall = words[1]?.text === "(" && closing(words, 1) === words.length - 1;
      const api = isWholeCall ? libraryFunction(words[0]?.text ?? "") : undefined;
      if (!api?.library.status || isHostLibrary(api.library) || describesStatus(api)) return [];
      return { wrapper, span: { path, start, end }, position, count: list.length, api };
    });
  });
});
