import { readFile } from "node:fs/promises";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../package.json";
import { nearestName } from "../../rules/common/nearest-name";
import { RULES } from "../../rules/registry";
import { CacheFolder, usualCacheFolder } from "../cache/folder";
import { tryStat } from "../files/paths";
import { pagePath } from "../rule-pages";
import { printable } from "../wording";
import { runCheck } from "./check-command";
import { printFailure } from "./failure";
import { runInit } from "./init-command";
import { FORMATS, type CheckOptions } from "./options";
import { RUN_FAILED } from "./run-report";
import { runWatch } from "./watch-command";

const MAX_JOBS = 256;

/** Gives the exit status. */
export async function runProgram(argv: readonly string[]): Promise<number> {
  let status = 0;
  const program = new Command("cuda-hygiene")
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (message, write) => write(`${message.trim().replaceAll("\n", " ")}\n`) })
    .option("--stdio", "run the language server")
    // Editors pass this, and the LSP library reads it for itself.
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .argument("[command]")
    .usage(
      "check [options] [paths...]\n       cuda-hygiene init [folder]\n       cuda-hygiene explain [id]\n       cuda-hygiene --stdio",
    )
    .helpCommand(true)
    .action(async (command: string | undefined, { stdio }: { stdio?: true }) => {
      if (command !== undefined) {
        const names = program.commands.flatMap((each) => [each.name(), ...each.aliases()]);
        const meant = (!tryStat(command) && nearestName(command, names)) || `check ${command}`;
        program.error(`error: unknown command '${command}' (Did you mean ${meant}?)`);
      }
      if (!stdio) program.help({ error: true });
      const { startServer } = await import("../lsp/server");
      startServer();
    });

  program
    .command("check")
    .description("report the faults in files and folders")
    .argument("[paths...]", 'files and folders to report on (default: "."), or "-" for standard input')
    .addOption(new Option("--format <format>", "output format").choices(FORMATS).default("text"))
    .option("-o, --output-file <file>", "write the report to this file")
    .option("-q, --quiet", "print only errors and warnings, with no summary")
    .option("--exit-zero", "end with status 0 even if there are errors or warnings")
    .option("-w, --watch", "check again whenever a file changes")
    .option("--statistics", "count the findings of each rule, in place of listing them")
    .option("--verbose", "also show hints, every fix, and all checks whose definition was not found")
    .option("--fix", "apply the safe fixes, then report what is left")
    .option("--interactive", "with --fix: show each fix, and ask")
    .option("--diff", "print the fixes as a patch, and change nothing")
    .option("--unsafe-fixes", "with --fix or --diff: also the fixes that need a review")
    .option("--select <rules>", "only these rules, separated by commas", addRuleIds)
    .option("--ignore <rules>", "not these rules", addRuleIds)
    .option(
      "--exclude <patterns>",
      "leave out these files and folders: .gitignore patterns, separated by commas",
      addPatterns,
    )
    .option("--config <file>", "use this configuration file, in place of the project's cuda-hygiene.json")
    .option("--write-baseline", "accept every present finding, so that only new ones are reported")
    .option("--prune-baseline", "drop the baseline's entries whose findings are gone")
    .option("--baseline <file>", "use this baseline, in place of the project's cuda-hygiene-baseline.jsonl")
    .option("--no-baseline", "also report and fix what the baseline accepts")
    .option("--changed-since <ref>", "only files that changed since this branch left the git reference")
    .option("--force-exclude", "leave out excluded and vendored files even if they are named")
    .option("--stdin-filename <path>", "read standard input as if it were this file")
    .option("--jobs <count>", "the number of worker threads; 0 checks in the main thread", workerCount)
    .option("--no-cache", "neither read nor write the results of earlier runs")
    .addHelpText(
      "after",
      `\nRules:\n${ruleTable()}\n\nExit status: 0 no error or warning, 1 some, 2 the run failed or GPU code went unchecked.`,
    )
    .action(async (paths: string[], options: CheckOptions) => {
      status = await (options.watch ? runWatch : runCheck)(paths, options);
    });

  program
    .command("init")
    .description("write a configuration with the project's vendored folders and unknown checks")
    .argument("[folder]", "a folder of the project", ".")
    .option("--jobs <count>", "the number of worker threads; 0 checks in the main thread", workerCount)
    .action(runInit);

  program
    .command("rule")
    .alias("explain")
    .description("explain a rule, or list them all")
    .argument("[id]", "the rule's id, as in a finding", knownRuleId)
    .action(async (id: string | undefined) => {
      process.stdout.write(id === undefined ? `${ruleTable()}\n` : await readFile(pagePath(id), "utf8"));
    });

  program
    .command("clean")
    .description("delete the cached results of all projects")
    .action(() => {
      const folder = usualCacheFolder();
      if (folder === undefined) return console.log("There is no cache, as neither XDG_CACHE_HOME nor HOME is set.");
      console.log(`Freed ${(new CacheFolder(folder).shrinkTo(0) / 2 ** 20).toFixed(1)} MiB in ${printable(folder)}.`);
    });

  try {
    await program.parseAsync(argv);
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : RUN_FAILED;
    printFailure(error);
    return RUN_FAILED;
  }
}

function knownRuleId(id: string): string {
  const known = RULES.map((rule) => rule.id);
  if (known.includes(id)) return id;
  const nearest = nearestName(id, known);
  const help = nearest ? `The nearest is '${nearest}'.` : `The rules are ${known.join(", ")}.`;
  throw new InvalidArgumentError(`There is no rule '${id}'. ${help}`);
}

function workerCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_JOBS) return Number(text);
  throw new InvalidArgumentError(`It takes a whole number from 0 to ${MAX_JOBS}.`);
}

function addRuleIds(list: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...list.split(",").map((id) => knownRuleId(id.trim()))];
}

function addPatterns(list: string, earlier: readonly string[] = []): string[] {
  const patterns = list.split(",").map((pattern) => pattern.trim());
  if (patterns.includes("")) throw new InvalidArgumentError("A pattern is empty.");
  return [...earlier, ...patterns];
}

function ruleTable(): string {
  const width = Math.max(...RULES.map((rule) => rule.id.length));
  return RULES.map((rule) => `  ${rule.id.padEnd(width)}  ${rule.summary}`).join("\n");
}
