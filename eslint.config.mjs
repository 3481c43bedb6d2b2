import { builtinModules } from "node:module";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const folders = (...names) => ({
  regex: `^(\\.\\./)+(${names.join("|")})(/|$)`,
  message: "Imports point one way: server → rules → analysis. The client talks to the server only over LSP.",
});
const editorApi = { regex: "^vscode(-languageclient.*)?$", message: "Only client/ runs inside VS Code." };
const outsideWorld = {
  regex: `^(node:(?!path(/posix)?$).*|vscode.*|${builtinModules.filter((name) => !name.startsWith("path")).join("|")})$`,
  message: "The engine knows no files, processes or editors: it is handed a SourceReader.",
};

const layer = (folder, ...patterns) => ({
  files: [`${folder}/**/*.ts`],
  ignores: ["**/*.test.ts"],
  rules: { "no-restricted-imports": ["error", { patterns }] },
});

export default defineConfig(
  { ignores: ["dist", ".vscode-test"] },
  js.configs.recommended,
  {
    files: ["**/*.ts", "**/*.mts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: "test/tsconfig.json", tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  // Vitest types its matchers, such as expect.stringContaining, as `any`.
  { files: ["**/*.{test,check}.ts"], rules: { "@typescript-eslint/no-unsafe-assignment": "off" } },
  layer("analysis", folders("rules", "server", "client", "test"), outsideWorld),
  layer("rules", folders("server", "client", "test"), outsideWorld),
  layer("server", folders("client", "test"), editorApi),
  layer("client", folders("analysis", "rules", "server(?!/protocol$)", "test")),
);
