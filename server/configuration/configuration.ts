import { posix } from "node:path";
import type { Ignore } from "ignore";
import type { Settings } from "../../analysis/base/settings";
import type { Severity } from "../../rules/finding";
import { FileMistake } from "../errors";
import { readRequiredText, readSourceFile } from "../files/disk";
import { compilePatterns } from "../files/gitignore";
import { isWithin, pathFrom, toSourcePath, tryStat } from "../files/paths";
import { configurationsIn } from "../files/root";
import type { Notice } from "../notice";
import { parseConfiguration } from "./parse";
import type { ConfigurationFile } from "./schema";

const BASELINE_NAME = "cuda-hygiene-baseline.jsonl";

const VENDORED_FOLDER = /^(?:(?:3rd|third)[-_]?party|vendor(?:ed)?|extern(?:als?)?|_deps)$/i;

type Level = Severity | "off";

/** The named file, else the root's, else the defaults. Throws a `FileMistake`. */
export function readConfiguration(root: string, named?: string): ConfigurationFile {
  const [path, second] = named === undefined ? configurationsIn(root) : [named];
  if (path === undefined) return {};
  if (second) throw new FileMistake(second, `${posix.basename(path)} is here too; keep one configuration file`);
  return parseConfiguration(path, readRequiredText(path));
}

/** What a project's configuration decides. Its paths and patterns start at the project root. */
export class Configuration {
  private readonly excluded: Ignore;
  private readonly excludedByOption: Ignore;
  private readonly submodules: ReadonlySet<string>;
  private readonly overrides: readonly { paths: Ignore; rules: NonNullable<ConfigurationFile["rules"]> }[];

  constructor(
    private readonly root: string,
    private readonly file: ConfigurationFile = {},
    excludeOption: readonly string[] = [],
  ) {
    this.excludedByOption = patterns(excludeOption);
    this.excluded = patterns(file.exclude ?? []);
    this.submodules = submodulesOf(root);
    this.overrides = (file.overrides ?? []).map(({ paths, rules }) => ({ paths: patterns(paths), rules }));
  }

  get settings(): Settings {
    const { includePaths = [], resources = [], checks = {}, keeps = [], borrows = [] } = this.file;
    return { includePaths: includePaths.map((path) => this.resolve(path)), resources, checks, keeps, borrows };
  }

  get baselinePath(): string {
    return this.resolve(this.file.baseline ?? BASELINE_NAME);
  }

  /** Not mistakes, as a build may create the folder later. */
  get notices(): Notice[] {
    return this.settings.includePaths
      .filter((folder) => !tryStat(folder)?.isDirectory())
      .map((path) => ({ path, reason: 'it is in "includePaths", but is not a folder' }));
  }

  /** Unlike the configuration's own patterns, `--exclude` holds for a file that is named too. */
  whyExcludedByOption(path: string): string | undefined {
    const relative = this.relative(path);
    return relative !== undefined && this.excludedByOption.ignores(relative) ? "excluded by --exclude" : undefined;
  }

  /** As in .gitignore, what is in an excluded folder is excluded. */
  whyExcluded(path: string, kind: "file" | "folder" = "file"): string | undefined {
    const names = this.relative(path)?.split("/") ?? [];
    for (const [index, name] of names.entries()) {
      const part = names.slice(0, index + 1).join("/");
      const isFolder = kind === "folder" || index < names.length - 1;
      const { ignored, unignored } = this.excluded.test(isFolder ? `${part}/` : part);
      if (ignored) return "excluded by the configuration";
      if (!isFolder || unignored) continue;
      if (VENDORED_FOLDER.test(name) || this.submodules.has(part)) return `${part}/ is taken to be vendored`;
    }
    return this.whyExcludedByOption(path);
  }

  /** The project-wide level of a rule, where one is set. */
  level(rule: string): Level | undefined {
    return this.file.rules?.[rule];
  }

  /** The levels that overrides set for this file. */
  overriddenLevels(path: string): Readonly<Record<string, Level | undefined>> {
    const relative = this.relative(path);
    const matching = this.overrides.filter(({ paths }) => relative !== undefined && paths.ignores(relative));
    return Object.fromEntries(matching.flatMap(({ rules }) => Object.entries(rules)));
  }

  /** Whether --fix and fix-all may apply the rule's fixes. */
  isFixable(rule: string): boolean {
    return (this.file.fixable?.includes(rule) ?? true) && !this.file.unfixable?.includes(rule);
  }

  private relative(path: string): string | undefined {
    return path !== this.root && isWithin(this.root, path) ? pathFrom(this.root, path) : undefined;
  }

  /** A file that is shared with Windows users may have their separators. */
  private resolve(path: string): string {
    return toSourcePath(this.root, path.replaceAll("\\", "/"));
  }
}

export function patterns(lines: readonly string[]): Ignore {
  // Git would match nothing with a leading "./", which people write for "from the root".
  const anchored = lines.map((line) => line.replace(/^(!?)\.\//, "$1/"));
  return compilePatterns(anchored.join("\n"));
}

export function submodulesOf(root: string): Set<string> {
  const file = readSourceFile(posix.join(root, ".gitmodules"));
  const paths = "text" in file ? file.text.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gm) : [];
  return new Set([...paths].map(([, path = ""]) => path.trim()));
}
