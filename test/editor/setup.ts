import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { unzipSync } from "fflate";

/** What a launcher needs; all of it lies in a scratch folder. */
export interface Setup {
  readonly scratch: string;
  /** The unpacked .vsix, so that a file missing from the package fails the test. */
  readonly extension: string;
  readonly suite: string;
  readonly workspace: string;
  readonly editorArguments: readonly string[];
}

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.startupEditor": "none",
};

export function prepare(scratch: string): Setup {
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
    external: ["vscode"],
  });
  const workspace = join(scratch, "examples");
  cpSync("examples", workspace, { recursive: true });
  write(join(workspace, ".vscode/settings.json"), JSON.stringify(SETTINGS));
  const editorArguments = [
    `--user-data-dir=${join(scratch, "user")}`,
    `--extensions-dir=${join(scratch, "extensions")}`,
    "--disable-telemetry",
    "--disable-workspace-trust",
  ];
  return { scratch, extension, suite, workspace, editorArguments };
}

function write(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
