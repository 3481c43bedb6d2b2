export const FORMATS = ["text", "concise", "json", "sarif", "github", "html"] as const;

/** The options of `cuda-hygiene check`, as they were typed. */
export interface CheckOptions {
  readonly format: (typeof FORMATS)[number];
  readonly outputFile?: string;
  readonly quiet?: boolean;
  readonly exitZero?: boolean;
  readonly watch?: boolean;
  readonly exclude?: readonly string[];
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly interactive?: boolean;
  readonly unsafeFixes?: boolean;
  readonly select?: readonly string[];
  readonly ignore?: readonly string[];
  readonly config?: string;
  readonly baseline?: string | false;
  readonly writeBaseline?: boolean;
  readonly pruneBaseline?: boolean;
  readonly changedSince?: string;
  readonly forceExclude?: boolean;
  readonly stdinFilename?: string;
  readonly statistics?: boolean;
  readonly jobs?: number;
  readonly cache?: boolean;
  readonly verbose?: boolean;
}

export function readsStandardInput(given: readonly string[], { stdinFilename }: CheckOptions): boolean {
  return given.includes("-") || stdinFilename !== undefined;
}

/** Throws for options that make no sense together. */
export function refuseConflicts(given: readonly string[], options: CheckOptions): void {
  const { format, fix, diff, writeBaseline, pruneBaseline } = options;
  const rewrite = writeBaseline ? "--write-baseline" : pruneBaseline && "--prune-baseline";
  const readsInput = readsStandardInput(given, options);
  const conflict = [
    options.unsafeFixes && !fix && !diff && "--unsafe-fixes needs --fix or --diff",
    options.interactive && (!fix || diff) && "--interactive needs --fix, and no --diff",
    options.interactive &&
      readsInput &&
      "--interactive reads its answers from standard input, so the source cannot come from there",
    diff && format !== "text" && `--diff prints a patch, not ${format}`,
    options.statistics && (diff || format !== "text") && "--statistics needs the text format, and no --diff",
    diff &&
      options.outputFile !== undefined &&
      "--diff prints its patch to standard output; redirect that, in place of --output-file",
    options.quiet && options.verbose && "choose one of --quiet and --verbose",
    options.watch && (fix ?? rewrite) && `--watch changes no file, so it cannot go with ${fix ? "--fix" : rewrite}`,
    options.watch && readsInput && "--watch needs files, not standard input",
    writeBaseline && pruneBaseline && "choose one of --write-baseline and --prune-baseline",
    rewrite && options.baseline === false && `${rewrite} cannot go with --no-baseline`,
    rewrite && (diff || readsInput) && `${rewrite} cannot go with --diff or standard input`,
    readsInput &&
      given.some((path) => path !== "-") &&
      "standard input cannot go with paths; name it with --stdin-filename",
    readsInput && options.changedSince !== undefined && "--changed-since cannot go with standard input",
  ].find((message) => typeof message === "string");
  if (conflict) throw new Error(conflict);
}
