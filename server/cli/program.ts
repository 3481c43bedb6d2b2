import { readFile } from "node:fs/promises";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../package.json";
import { RULES } from "../../rules/registry";
import { describeError } from "../errors";
import { pagePath } from "../rule-pages";
import { type CheckOptions, runCheck } from "./check-command";

const RUN_FAILED = 2;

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
    .usage("check [options] [paths...]\n       cuda-hygiene rule [id]\n       cuda-hygiene --stdio")
    .helpCommand(true)
    .action(async (command: string | undefined, { stdio }: { stdio?: true }) => {
      if (command !== undefined) program.error(`error: unknown command '${command}' (Did you mean check ${command}?)`);
      if (!stdio) program.help({ error: true });
      const { startServer } = await import("../lsp/server");
      await startServer();
    });

  program
    .command("check")
    .description("report the faults in files and folders")
    .argument("[paths...]", "files and folders to report on", ["."])
    .addOption(new Option("--format <format>", "output format").choices(["text", "json"]).default("text"))
    .option("--fix", "apply the safe fixes, then report what is left")
    .option("--diff", "print the fixes as a patch, and change nothing")
    .option("--unsafe-fixes", "with --fix or --diff: also the fixes that need a review")
    .option("--select <rules>", "only these rules, separated by commas", addRuleIds)
    .option("--ignore <rules>", "not these rules", addRuleIds)
    .option("--verbose", "also show hints, skipped functions, and checks whose definition was not found")
    .addHelpText("after", `\nRules:\n${ruleTable()}\n\nExit status: 0 no error or warning, 1 some, 2 the run failed.`)
    .action(async (paths: string[], options: CheckOptions) => {
      status = await runCheck(paths, options);
    });

  program
    .command("rule")
    .description("explain a rule, or list them all")
    .argument("[id]", "the rule's id, as in a finding", knownRuleId)
    .action(async (id: string | undefined) => {
      process.stdout.write(id === undefined ? `${ruleTable()}\n` : await readFile(pagePath(id), "utf8"));
    });

  try {
    await program.parseAsync(argv);
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : RUN_FAILED;
    console.error(`error: ${describeError(error)}`);
    return RUN_FAILED;
  }
}

function knownRuleId(id: string): string {
  const known = RULES.map((rule) => rule.id);
  if (known.includes(id)) return id;
  throw new InvalidArgumentError(`There is no rule '${id}'. The rules are ${known.join(", ")}.`);
}

function addRuleIds(list: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...list.split(",").map((id) => knownRuleId(id.trim()))];
}

function ruleTable(): string {
  const width = Math.max(...RULES.map((rule) => rule.id.length));
  return RULES.map((rule) => `  ${rule.id.padEnd(width)}  ${rule.summary}`).join("\n");
}
