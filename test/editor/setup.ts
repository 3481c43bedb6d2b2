import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { unzipSync } from "fflate";
import which from "which";
import { type Session, SESSION_VARIABLE, type SessionKind } from "./session";

/** What a launcher needs; all of it lies in a scratch folder. */
export interface Setup {
  readonly scratch: string;
  /** The unpacked .vsix, so that a file missing from the package fails the test. */
  readonly extension: string;
  readonly suite: string;
  readonly workspace: string;
  /** The user's data, for the editor and for the browser that is its window alike. */
  readonly userFolder: string;
  readonly editorArguments: readonly string[];
  readonly environment: Readonly<Record<string, string>>;
}

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.acceptSuggestionOnEnter": "off",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "workbench.colorTheme": "Dark Modern",
  "workbench.startupEditor": "none",
};

export function prepare(scratch: string, kind: SessionKind, only: string | undefined): Setup {
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync("cuda-hygiene.vsix")))) {
    write(join(scratch, name), bytes);
  }
  const extension = join(scratch, "extension");
  // Inside the extension, whose `vscode` module it is then given.
  const suite = join(extension, "suite.js");
  buildSync({
    entryPoints: ["test/editor/suite.ts"],
    outfile: suite,
    bundle: true,
    platform: "node",
    external: ["vscode", "playwright-core"],
  });
  mkdirSync(join(scratch, "node_modules"));
  symlinkSync(resolve("node_modules/playwright-core"), join(scratch, "node_modules/playwright-core"), "junction");
  const workspace = join(scratch, "examples");
  cpSync("examples", workspace, { recursive: true });
  const userFolder = join(scratch, "user");
  write(join(userFolder, "User/settings.json"), JSON.stringify(SETTINGS));
  const editorArguments = [
    `--user-data-dir=${userFolder}`,
    `--extensions-dir=${join(scratch, "extensions")}`,
    "--disable-telemetry",
    ...(kind === "untrusted" ? [] : ["--disable-workspace-trust"]),
  ];
  const clangd = which.sync("clangd", { nothrow: true }) ?? undefined;
  const session: Session = { kind, browserFolder: userFolder, clangd, picturesFolder: resolve("."), only };
  const environment = { [SESSION_VARIABLE]: JSON.stringify(session), XDG_CACHE_HOME: join(scratch, "cache") };
  return { scratch, extension, suite, workspace, userFolder, editorArguments, environment };
}

function write(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
