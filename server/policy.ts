import type { Finding, Severity } from "../rules/finding";
import { RULES } from "../rules/registry";
import { Baseline, readBaseline } from "./baseline/baseline";
import type { Identity } from "./baseline/identity";
import { followMovedFiles } from "./baseline/moved-files";
import { Configuration, readConfiguration } from "./configuration/configuration";
import type { ConfigurationFile } from "./configuration/schema";

/** What the command line adds to a project's configuration. Its paths are absolute. */
export interface Choices {
  readonly config?: string;
  /** False: accept nothing. */
  readonly baseline?: string | false;
  readonly select?: readonly string[];
  readonly ignore?: readonly string[];
  /** More patterns to exclude, from the project root. */
  readonly exclude?: readonly string[];
  /** The baseline is about to be written anew, so a merge conflict in it is no mistake. */
  readonly rewritesBaseline?: boolean;
}

/** Plain data, so that a worker decides by the very files that its scan read. */
export interface PolicyData extends Pick<Choices, "select" | "ignore" | "exclude"> {
  readonly root: string;
  readonly configuration: ConfigurationFile;
  readonly baseline: readonly Identity[];
}

const DEFAULT_SEVERITIES = new Map(RULES.map(({ id, severity }) => [id, severity]));
const MILDEST_FIRST: readonly Severity[] = ["hint", "info", "warning", "error"];

/** Which findings a project reports, and how loudly. */
export class Policy {
  readonly configuration: Configuration;
  readonly baseline: Baseline;

  constructor(readonly data: PolicyData) {
    this.configuration = new Configuration(data.root, data.configuration, data.exclude);
    this.baseline = new Baseline(data.baseline);
  }

  /** Throws a `FileMistake`. */
  static load(root: string, { config, baseline, select, ignore, exclude, rewritesBaseline }: Choices = {}): Policy {
    const configuration = readConfiguration(root, config);
    const path = baseline ?? new Configuration(root, configuration).baselinePath;
    const isRequired = baseline !== undefined && !rewritesBaseline;
    const entries = path === false ? [] : readBaseline(path, { isRequired, mergesConflicts: rewritesBaseline });
    return new Policy({ root, configuration, baseline: followMovedFiles(root, entries), select, ignore, exclude });
  }

  isSelected(rule: string): boolean {
    return (this.data.select?.includes(rule) ?? true) && !this.data.ignore?.includes(rule);
  }

  /** The rules that apply to a file. --select turns on a rule that is off for the whole project. */
  rulesFor(path: string): Set<string> {
    const overridden = this.configuration.overriddenLevels(path);
    const isOff = (rule: string): boolean =>
      (overridden[rule] ?? (this.data.select ? undefined : this.configuration.level(rule))) === "off";
    return new Set([...DEFAULT_SEVERITIES.keys()].filter((rule) => this.isSelected(rule) && !isOff(rule)));
  }

  /** Whether `--fix` and fix-all take a finding, once it has its severity. A hint is not shown, so it must be asked for. */
  isFixedInBulk({ rule, severity }: Pick<Finding, "rule" | "severity">): boolean {
    return this.configuration.isFixable(rule) && (severity !== "hint" || this.data.select?.includes(rule) === true);
  }

  severityOf({ rule, severity, span }: Finding): Severity {
    const overridden = this.configuration.overriddenLevels(span.path)[rule];
    const level = overridden ?? this.configuration.level(rule);
    if (level === undefined || level === "off") return severity;
    // What the engine made milder, in a test or in `main`, only an override for its path makes louder.
    const isMilderThan = (other: Severity = severity): boolean =>
      MILDEST_FIRST.indexOf(severity) < MILDEST_FIRST.indexOf(other);
    const staysMild = overridden === undefined && isMilderThan(DEFAULT_SEVERITIES.get(rule));
    return staysMild && isMilderThan(level) ? severity : level;
  }
}
