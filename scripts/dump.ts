// Prints a function's control-flow graph and summary: `npm run dump -- FILE FUNCTION`.
import { posix } from "node:path";
import { Project } from "../analysis/database/project";
import { printSummary } from "../analysis/engine/print-summary";
import { printCfg } from "../analysis/ir/print";
import { toSourcePath } from "../server/files/paths";
import { ProjectFiles } from "../server/files/project-files";
import { findProjectRoot } from "../server/files/root";
import { Policy } from "../server/policy";
import { sharedParsers } from "../test/support/in-memory";

async function dump(file: string | undefined, name: string | undefined): Promise<void> {
  if (file === undefined || name === undefined) throw new Error("usage: npm run dump -- FILE FUNCTION");
  const path = toSourcePath(file);
  const root = findProjectRoot(posix.dirname(path), []);
  const { settings } = Policy.load(root).configuration;
  const project = new Project(new ProjectFiles(root), await sharedParsers(), root, { ...settings, prefilters: false });
  const outlines = project
    .frontEnd(path)
    .functions(path)
    .filter((outline) => outline.name === name);
  if (outlines.length === 0) throw new Error(`${file} defines no host function ${name}`);
  for (const outline of outlines) {
    const summary = project.summaryProvider.summary(outline);
    console.log(`${printCfg(project.readableCfg(outline))}\n\n${summary ? printSummary(summary) : "too many paths"}\n`);
  }
}

dump(process.argv[2], process.argv[3]).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
});
