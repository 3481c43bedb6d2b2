import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { loadParsers, type Parsers } from "../analysis/syntax/parsers";

/** Loads the parsers from the .wasm files that the build puts beside the bundle. */
export async function loadBundledParsers(): Promise<Parsers> {
  const [runtime, cpp, python] = await Promise.all([
    readFile(join(__dirname, "web-tree-sitter.wasm")),
    readFile(join(__dirname, "tree-sitter-cpp.wasm")),
    readFile(join(__dirname, "tree-sitter-python.wasm")),
  ]);
  return loadParsers({ runtime, cpp, python });
}
