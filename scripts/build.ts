// Bundles the command and the extension into dist/, so that neither package needs node_modules.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, type Metafile } from "esbuild";
import { RULES } from "../rules/registry";
import { jsonSchema } from "../server/configuration/schema";
import { pageOf } from "./rule-pages";

const WASM_FILES = [
  "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  "node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm",
  "node_modules/tree-sitter-python/tree-sitter-python.wasm",
  "node_modules/@wasm-fmt/clang-format/clang-format.wasm",
];

async function main(): Promise<void> {
  const { metafile } = await build({
    entryPoints: {
      "cuda-hygiene": "server/main.ts",
      worker: "server/worker.ts",
      extension: "client/extension.ts",
    },
    outdir: "dist",
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    // Its main file loads its parts in a way that a bundler cannot follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    sourcemap: true,
    metafile: true,
    // web-tree-sitter reads import.meta.url, which CommonJS lacks.
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: `"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;` },
  });
  for (const file of WASM_FILES) copyFileSync(file, join("dist", basename(file)));
  copyRulePages();
  writeFileSync("dist/configuration.schema.json", `${JSON.stringify(jsonSchema(), undefined, 2)}\n`);
  writeFileSync("dist/third-party-notices.txt", thirdPartyNotices(metafile));
}

function copyRulePages(): void {
  mkdirSync("dist/rules", { recursive: true });
  for (const { id } of RULES) copyFileSync(pageOf(id), join("dist/rules", `${id}.md`));
}

/** The licences of the bundled packages ask that their texts travel with the code. */
function thirdPartyNotices(metafile: Metafile): string {
  const folders = [...Object.keys(metafile.inputs), ...WASM_FILES].flatMap(
    (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
  );
  return [...new Set(folders)]
    .sort()
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `== ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, name), "utf8")}`),
    )
    .join("\n");
}

main().catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 1;
});
