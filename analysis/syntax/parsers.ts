import { Language, Parser } from "web-tree-sitter";
import { CppParser } from "./parser";

export interface Parsers {
  readonly cpp: CppParser;
  readonly python: Parser;
}

/** The contents of tree-sitter's .wasm file and of each grammar's. */
export type ParserBinaries = Readonly<Record<"runtime" | keyof Parsers, Uint8Array>>;

export async function loadParsers({ runtime, cpp, python }: ParserBinaries): Promise<Parsers> {
  await Parser.init({ wasmBinary: runtime });
  const parserFor = async (grammar: Uint8Array): Promise<Parser> =>
    new Parser().setLanguage(await Language.load(grammar));
  return { cpp: new CppParser(await parserFor(cpp)), python: await parserFor(python) };
}
