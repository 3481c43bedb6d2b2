/** clang-format itself, compiled to WebAssembly. */
import type * as Library from "@wasm-fmt/clang-format";

let library: typeof Library | undefined;

function load(): typeof Library {
  // It compiles 2.5 MB as it loads, which a check without fixes can do without. `import()` would be asynchronous.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (library ??= require("@wasm-fmt/clang-format") as typeof Library);
}

/** Whether the text is a style that holds for C++. */
export function isStyle(settings: string): boolean {
  try {
    load().format(";", "code.cpp", settings);
    return true;
  } catch {
    return false;
  }
}

/** The code with those statements formatted that touch the lines, which count from 1. */
export function formatLines(code: string, first: number, last: number, style: string): string {
  return load().format_line_range(code, first, last, "code.cpp", style);
}
