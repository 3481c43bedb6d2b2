import { writeFileSync } from "node:fs";
import { posix } from "node:path";
import { groupBy } from "../../analysis/base/collections";
import { lastName } from "../../analysis/models/configured";
import { inOrder } from "../collections";
import { submodulesOf } from "../configuration/configuration";
import { configurationText, type UnknownCheck } from "../configuration/template";
import { foldersOf, likelyVendored } from "../configuration/vendored-folders";
import { describeError } from "../errors";
import type { FileResults } from "../file-result";
import { isWithin, pathFrom, toSourcePath, tryStat } from "../files/paths";
import { ProjectFiles } from "../files/project-files";
import { CONFIGURATION_NAMES, configurationsIn, findProjectRoot } from "../files/root";
import { Policy } from "../policy";
import { Positions } from "../positions";
import type { KnownProject } from "../targets";
import { counted, printable } from "../wording";
import { displayPath, locate } from "./locations";
import { Scanner } from "./scanner";

/** Runs `cuda-hygiene init` for the project that holds the folder. Throws if it cannot write, or would overwrite. */
export async function runInit(folder: string, { jobs }: { readonly jobs?: number }): Promise<void> {
  if (!tryStat(folder)?.isDirectory()) throw new Error(`${folder}: not a folder`);
  const root = findProjectRoot(toSourcePath(folder), [toSourcePath(".")]);
  const [existing] = configurationsIn(root);
  if (existing !== undefined) throw new Error(`${displayPath(existing)} is there already; edit it, or delete it first`);

  const project = { root, policy: Policy.load(root, { baseline: false }), files: new ProjectFiles(root) };
  const { configuration } = project.policy;
  const { sources, unreadable } = project.files.listing;
  const isExcluded = (name: string): boolean =>
    configuration.whyExcluded(posix.join(root, name), "folder") !== undefined;
  const alreadyExcluded = [...new Set(sources.flatMap((path) => foldersOf(root, path).find(isExcluded) ?? []))];
  const reported = sources.filter((path) => configuration.whyExcluded(path) === undefined);
  const vendored = likelyVendored(root, reported);
  const paths = reported.filter((path) => !vendored.some(({ folder }) => isWithin(posix.join(root, folder), path)));
  const results = await new Scanner({ ...project, paths }, { jobs }).scan(false);
  const checks = unknownChecksIn(project, results);

  const path = posix.join(root, CONFIGURATION_NAMES[0] as string);
  try {
    writeFileSync(path, configurationText({ alreadyExcluded, vendored, checks }), { flag: "wx" });
  } catch (error) {
    throw new Error(`${displayPath(path)}: ${describeError(error)}`, { cause: error });
  }

  const skipped = [...results].flatMap(([path, result]) =>
    "problem" in result ? { path, reason: result.problem } : [],
  );
  for (const { path, reason } of [...unreadable, ...skipped])
    console.error(printable(`${displayPath(path)}: skipped: ${reason}`));
  const absent = [...submodulesOf(root)].filter((name) => !tryStat(posix.join(root, name, ".git")));
  const lines = [
    `Wrote ${displayPath(path)}, from ${counted(paths.length - skipped.length, "file")}.`,
    ...vendored.map(({ folder, reason }) => `It excludes ${folder}/, as ${reason}.`),
    checks.length > 0
      ? `No definition was found for ${counted(checks.length, "check")}. Say under "checks" what each does on a failure.`
      : "No check lacks its definition.",
    checks.length > 0 &&
      absent.length > 0 &&
      "They may be defined in a submodule that is not checked out: git submodule update --init",
    "Next: cuda-hygiene check",
  ];
  for (const line of lines) if (line) console.log(printable(line));
}

/** The most used first. */
function unknownChecksIn({ root, files }: KnownProject, results: FileResults): UnknownCheck[] {
  const positions = new Positions(files);
  const uses = [...results]
    .sort(([one], [other]) => inOrder(one, other))
    .flatMap(([, result]) => ("problem" in result ? [] : result.unknownChecks));
  return [...groupBy(uses, ({ name }) => lastName(name))]
    .flatMap(([name, all]) =>
      all.slice(0, 1).map(({ span }) => ({
        name,
        files: all.length,
        place: `${pathFrom(root, span.path)}:${locate(span, positions).line}`,
      })),
    )
    .sort((one, other) => other.files - one.files || inOrder(one.name, other.name));
}
