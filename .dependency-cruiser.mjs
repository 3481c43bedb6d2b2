/** The layers, lowest first. A folder imports only from itself and from those before it. */
const LAYERS = [
  "analysis/base",
  "analysis/models",
  "analysis/syntax",
  "analysis/ir",
  "analysis/index",
  "analysis/frontends",
  "analysis/engine",
  "analysis/checkers",
  "analysis/database",
  "analysis/api",
  "fixes",
  "rules",
  "server",
  "client",
];

const within = (...folders) => `^(${folders.join("|")})/`;
const rule = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

export default {
  forbidden: [
    ...LAYERS.map((layer, index) =>
      rule(
        "layers",
        "Imports point one way.",
        { path: within(layer) },
        { path: within(...LAYERS.slice(index + 1), "test", "bench", "scripts") },
      ),
    ),
    rule(
      "no-cycle",
      "Only lowering may recurse across files, as statements and expressions contain each other.",
      { pathNot: "/lower/" },
      { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    ),
    rule(
      "front-ends-apart",
      "What two languages share belongs in analysis/ir.",
      { path: "^analysis/frontends/([^/]+)/" },
      { path: "^analysis/frontends/[^/]+/", pathNot: "^analysis/frontends/$1/" },
    ),
    rule(
      "through-the-api",
      "Rules and fixes reach the analysis through analysis/api.",
      { path: within("fixes", "rules") },
      { path: within("analysis"), pathNot: within("analysis/api") },
    ),
    rule(
      "client-over-lsp",
      "The client talks to the server only over LSP.",
      { path: within("client") },
      { path: within("analysis", "fixes", "rules", "server"), pathNot: "^server/protocol\\.ts$" },
    ),
    rule(
      "no-outside-world",
      "The engine knows no files or processes: it is handed a SourceReader.",
      { path: within("analysis", "fixes", "rules") },
      { dependencyTypes: ["core"], pathNot: "^(node:)?(path(/posix)?|crypto)$" },
    ),
    rule(
      "no-editor-in-the-engine",
      "Only the server speaks LSP.",
      { path: within("analysis", "fixes", "rules") },
      { path: "(^|node_modules/)vscode" },
    ),
    rule(
      "no-editor-in-the-server",
      "Only the client runs inside VS Code.",
      { path: within("server") },
      { path: "^vscode$|node_modules/(@types/vscode|vscode-languageclient)/" },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.test\\.ts$" },
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
  },
};
