import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type CppParser, loadParser } from "../analysis/syntax/parser";

/** Loads the parser from the .wasm files that the build puts beside the bundle. */
export async function loadBundledParser(): Promise<CppParser> {
  const [runtime, cpp] = await Promise.all([
    readFile(join(__dirname, "web-tree-sitter.wasm")),
    readFile(join(__dirname, "tree-sitter-cpp.wasm")),
  ]);
  return loadParser({ runtime, cpp });
}
