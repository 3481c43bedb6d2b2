/** Runs two builds on each folder, and prints how they differ. */
import { resolve } from "node:path";
import type { JsonReport } from "../../server/cli/json-format";
import { readRequiredText } from "../../server/files/disk";
import { checkFolder } from "./check";
import { compareFindings } from "./compare";
import { formatCoverage, formatFinding, indent } from "./format";
import { type FolderResult, formatTotals } from "./totals";

export interface Build {
  readonly name: string;
  readonly command: string;
}

type Print = (line: string) => void;

/** Says whether every folder could be compared. */
export async function compareFolders(
  before: Build,
  after: Build,
  folders: readonly string[],
  print: Print,
): Promise<boolean> {
  const results: FolderResult[] = [];
  for (const folder of folders) {
    print(`== ${folder}`);
    results.push(await compareFolder(before, after, folder, print));
    print("");
  }
  print(`== from ${before.name} to ${after.name}`);
  for (const line of formatTotals(results)) print(line);
  return results.every(({ changes }) => changes);
}

async function compareFolder(before: Build, after: Build, folder: string, print: Print): Promise<FolderResult> {
  const remarks: string[] = [];
  const reports: JsonReport[] = [];
  // One after the other, as each run uses every core.
  for (const { name, command } of [before, after]) {
    const outcome = await checkFolder(command, folder);
    if ("failure" in outcome) {
      const [end, ...lastWords] = outcome.failure.split("\n");
      for (const line of [`${name} ${end}`, ...indent(lastWords)]) print(line);
      remarks.push(`NOT COMPARED: ${name} ${end}`);
      continue;
    }
    reports.push(outcome.report);
    if (outcome.isPartial) remarks.push(`${name} could not check some files (status 2)`);
    else if (outcome.report.files === 0) remarks.push(`${name} checked no file`);
  }
  const [old, recent] = reports;
  if (!old || !recent) return { folder, remarks };

  const changes = compareFindings(old.findings, recent.findings);
  const read = (path: string): string => readRequiredText(resolve(folder, path));
  for (const line of [...remarks, ...formatCoverage(old, recent)]) print(line);
  for (const change of changes) for (const line of ["", ...formatFinding(change, read)]) print(line);
  return { folder, changes, remarks };
}
