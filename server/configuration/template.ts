/** The text of a new configuration. */
import { counted, printable } from "../wording";
import { VERSION } from "./schema";
import type { VendoredFolder } from "./vendored-folders";

export interface UnknownCheck {
  readonly name: string;
  readonly files: number;
  /** `path:line` of its first use. */
  readonly place: string;
}

export interface ProjectSurvey {
  /** The folders that are left out with no configuration. */
  readonly alreadyExcluded: readonly string[];
  readonly vendored: readonly VendoredFolder[];
  readonly checks: readonly UnknownCheck[];
}

/** A check's line is a comment: a wrong guess at what it does would hide leaks, or invent them. */
export function configurationText({ alreadyExcluded, vendored, checks }: ProjectSurvey): string {
  const comment = (text: string): string => `// ${printable(text)}`;
  const block = (opening: string, lines: readonly string[], closing: string): string[] =>
    lines.length > 0 ? [opening, ...lines.map((line) => `  ${line}`), `${closing},`] : [`${opening}${closing},`];
  const excludes = vendored.map(({ folder, reason, files }) => {
    const pattern = `/${folder.replace(/[\\*?[]/g, "\\$&")}/`;
    return `${JSON.stringify(pattern)}, ${comment(`${counted(files, "file")}; ${reason}`)}`;
  });
  const meanings = checks.map(({ name, files, place }) =>
    comment(`"${name}": "exit", // in ${counted(files, "file")}, first at ${place}`),
  );
  const lines = [
    `"version": ${VERSION},`,
    "",
    comment("Read for their definitions, but not reported. Patterns are as in .gitignore."),
    ...alreadyExcluded.map((folder) => comment(`${folder}/ is left out already.`)),
    ...block('"exclude": [', excludes, "]"),
    "",
    comment(
      'What a check does on a failure, where its definition is not found: "throw", "return", "exit" or "continue".',
    ),
    ...(checks.length > 0
      ? [comment("These are taken to exit. Uncomment each, and correct it if it does something else.")]
      : []),
    ...block('"checks": {', meanings, "}"),
    "",
    comment('A severity for a rule: "error", "warning", "info", "hint" or "off". `cuda-hygiene rule` lists the rules.'),
    '"rules": {},',
  ];
  return `{\n${lines.map((line) => (line ? `  ${line}\n` : "\n")).join("")}}\n`;
}
