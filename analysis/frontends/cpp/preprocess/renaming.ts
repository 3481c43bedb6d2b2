/** The macros of portability layers, which only give a name of a GPU library another spelling. */
import { isCudaName } from "../../../models/lookup";
import type { Macro } from "../../../syntax/directives";
import { lex } from "../../../syntax/lexer";
import { place, type PlacedToken } from "../../../syntax/placed-token";

const forwarders = new WeakMap<Macro, Macro>();

function forwardsItsArguments({ parameters = [], body }: Macro): boolean {
  if (body[1]?.text !== "(" || !isCudaName(body[0]?.text ?? "") || body.at(-1)?.text !== ")") return false;
  const given = body.slice(2, -1).reduce((start, { text }) => start + text, "");
  return given.replace(/(?<=^|,)\((\w+)\)(?=,|$)/g, "$1") === parameters.join();
}

/** `#define gpuFree(p) cudaFree(p)` as `#define gpuFree cudaFree`, so that the call stays the function's own. */
export function asRenaming(macro: Macro): Macro {
  if (!macro.parameters || !forwardsItsArguments(macro)) return macro;
  const renaming = forwarders.get(macro) ?? {
    ...macro,
    parameters: undefined,
    variadic: false,
    body: macro.body.slice(0, 1),
  };
  forwarders.set(macro, renaming);
  return renaming;
}

/** A library's name that is all that a macro in the function's text expands to counts as written there. */
export function withRenamingsWritten(tokens: readonly PlacedToken[]): PlacedToken[] {
  return tokens.map((token, at) => {
    const { macro, kind, text, site } = token;
    if (!macro || kind !== "name" || !isCudaName(text)) return token;
    const isAlone = [tokens[at - 1], tokens[at + 1]].every(
      (other) => !other || other.site.start < site.start || other.site.start >= site.end,
    );
    return isAlone ? { ...token, macro: undefined, spelled: site, isRenamed: true } : token;
  });
}

/** The tokens of a text that is only expanded to see what comes of it. */
export function probeTokens(path: string, text: string, offset: number): PlacedToken[] {
  return lex(text).map((token) => place(path, { ...token, start: offset, end: offset }));
}
