import type { Span } from "../base/source";
import { isHostLibrary, libraryFunction, type ApiFunction } from "../models/lookup";
import { describesStatus } from "../models/usage";
import { closing, splitAtCommas } from "../syntax/brackets";
import { lex, Scanner, type Token } from "../syntax/lexer";
import { expandedName } from "./own-spelling";
import { perProject } from "./per-project";
import type { Project } from "./project";

/** `NAME(…, cudaCall(…), …)`. */
export interface WrappedCall {
  readonly wrapper: string;
  readonly span: Span;
  /** Which of how many arguments the call is. */
  readonly position: number;
  readonly count: number;
  readonly api: ApiFunction;
  /** As it is written. */
  readonly callee: string;
}

/** A bracket that is left open must not cost a reading of all that follows it. */
const MAX_CALL_LENGTH = 10_000;

function statusApiNamed(name: string): ApiFunction | undefined {
  const api = libraryFunction(name);
  return api?.library.status && !isHostLibrary(api.library) && !describesStatus(api) && !api.isLaunchMacro
    ? api
    : undefined;
}

/** The call that these tokens are, as they stand or through a macro such as `gpuFree` or `GPU(Free)`. */
function statusCallIn(
  project: Project,
  path: string,
  words: readonly Token[],
): Pick<WrappedCall, "api" | "callee"> | undefined {
  const [name] = words;
  if (name?.kind !== "name" || words[1]?.text !== "(") return undefined;
  const open = words[3]?.text === ")" && words[4]?.text === "(" ? 4 : 1;
  if (closing(words, open) !== words.length - 1) return undefined;
  const callee = words.slice(0, open).reduce((start, { text }) => start + text, "");
  const api =
    statusApiNamed(callee) ??
    (isMacro(project, name.text) ? statusApiNamed(expandedName(project, path, callee, name.start) ?? "") : undefined);
  return api && { api, callee };
}

function isMacro({ files }: Project, name: string): boolean {
  return files.index.definers.get(name).macro.length > 0;
}

/** Whether the word is anywhere followed by such a call, told without reading the rest of the text. */
export function mayWrapCall(project: Project, path: string, wrapper: string): boolean {
  const text = project.files.text.get(path) ?? "";
  const mayBeCall = (name: string): boolean =>
    statusApiNamed(name) !== undefined || (isMacro(project, name) && project.relevance.mayMatter.get(name));
  for (let start = text.indexOf(wrapper); start >= 0; start = text.indexOf(wrapper, start + 1)) {
    const scanner = new Scanner(text, { start: start + wrapper.length });
    let depth = 0;
    do {
      if (!scanner.advance()) break;
      const { kind, spelling } = scanner;
      if (depth === 1 && kind === "name" && mayBeCall(spelling)) return true;
      depth += spelling === "(" ? 1 : spelling === ")" ? -1 : 0;
    } while (depth > 0 && scanner.start - start < MAX_CALL_LENGTH);
  }
  return false;
}

/** The places where a file gives the status of a CUDA call straight to a macro or function. */
export const wrappedCallsIn = perProject((project, path: string): WrappedCall[] => {
  const tokens = lex(project.files.text.get(path) ?? "");
  const calls: WrappedCall[] = [];
  tokens.forEach(({ kind, text: wrapper, start, end }, at) => {
    if (kind !== "name" || tokens[at + 1]?.text !== "(" || !/^[;{}):]$|^else$|^#/.test(tokens[at - 1]?.text ?? ""))
      return;
    const list = splitAtCommas(tokens.slice(at + 2, Math.max(at, closing(tokens, at + 1))));
    list.forEach((words, position) => {
      const call = statusCallIn(project, path, words);
      if (call) calls.push({ wrapper, span: { path, start, end }, position, count: list.length, ...call });
    });
  });
  return calls;
});
