import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { toSourcePath } from "../../server/files/paths";
import { LOST_ON_ERROR, THROWING_HEADER } from "./samples";

export type Files = Readonly<Record<string, string | Uint8Array>>;

/** A folder with these files, which is removed when the test ends. */
export function scratchFolder(files: Files = {}): string {
  const folder = toSourcePath(realpathSync(mkdtempSync(join(tmpdir(), "cuda hygiène-"))));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** A repository with one `leak-on-error`, in src/a.cu, and these files. */
export function sampleProject(files: Files = {}): string {
  return scratchFolder({ ".git/HEAD": "", "include/check.h": THROWING_HEADER, "src/a.cu": LOST_ON_ERROR, ...files });
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
