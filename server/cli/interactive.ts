/** `--fix --interactive`: shows each fix, and asks. */
import { createInterface } from "node:readline";
import { groupBy } from "../../analysis/base/collections";
import { applyEdits } from "../../fixes/edit/apply-edits";
import type { Edit, Fix } from "../../fixes/fix";
import { withOnlyFixes, type Finding } from "../../rules/finding";
import type { Selection } from "../fixes/group";
import { keyOf } from "../fixes/tally";
import { Positions } from "../positions";
import { labelled, printable } from "../wording";
import type { Workspace } from "../workspace";
import { formatDiff } from "./diff-format";
import { formatLocation } from "./locations";

const UTF8 = { charset: "utf8", byteOrderMark: Buffer.alloc(0) } as const;

function show(workspace: Workspace, finding: Finding, { title, safety, edits }: Fix): void {
  const where = formatLocation(finding.span, new Positions(workspace));
  const patches = [...groupBy(edits, ({ path }) => path)].map(([path, ofFile]) => {
    const before = workspace.read(path) ?? "";
    const patch = formatDiff({ path, before, after: applyEdits(before, ofFile) }, UTF8).toString();
    return patch
      .split(/\r?\n/)
      .map((line) => printable(line.replaceAll("\t", "    ")))
      .join("\n");
  });
  const heading = [`${where}: ${finding.message} [${finding.rule}]`, labelled(title, safety)].map(printable);
  process.stderr.write(`\n${heading.join("\n")}\n${patches.join("")}`);
}

/** The end of the input counts as quitting. What was accepted until then is still applied. */
export async function askForFixes(
  workspace: Workspace,
  findings: readonly Finding[],
  unsafe: boolean,
): Promise<Selection> {
  const lines = createInterface({ input: process.stdin });
  const answers = lines[Symbol.asyncIterator]();
  const ask = async (keys: string, question: string): Promise<string> => {
    for (;;) {
      process.stderr.write(question);
      const { done, value } = (await answers.next()) as IteratorResult<string, undefined>;
      const key = done ? "q" : value.trim().charAt(0).toLowerCase();
      if (key !== "" && keys.includes(key)) return key;
    }
  };
  const chosen = new Map<Finding, Fix>();
  /** One fix may mend several findings, and is asked about once. */
  const asked = new Set<readonly Edit[]>();
  let answer = "";
  for (const finding of findings) {
    const fixes = finding.fixes.filter(({ safety }) => unsafe || safety === "safe");
    if (answer === "q" || !fixes[0] || asked.has(fixes[0].edits)) continue;
    asked.add(fixes[0].edits);
    let fix = fixes[0];
    while (answer !== "a") {
      show(workspace, finding, fix);
      const other = fixes.length > 1 ? "[o]ther fix, " : "";
      answer = await ask(other ? "ynoaq" : "ynaq", `Apply it? [y]es, [n]o, ${other}[a]ll the rest, [q]uit: `);
      if (answer !== "o") break;
      fix = fixes[(fixes.indexOf(fix) + 1) % fixes.length] ?? fix;
    }
    if (answer === "y" || answer === "a") chosen.set(finding, fix);
  }
  lines.close();
  return selectionOf(findings, chosen);
}

/** A fix that overlaps another is planned again in a later round, when its finding is known only by its likeness. */
function selectionOf(findings: readonly Finding[], chosen: ReadonlyMap<Finding, Fix>): Selection {
  const alike = groupBy(findings, keyOf);
  const titleFor = (finding: Finding, round: number): string | undefined => {
    const twins = alike.get(keyOf(finding)) ?? [];
    const original = twins.find(({ span }) => round > 0 || span.start === finding.span.start);
    const isWanted = original && (round === 0 || twins.every((twin) => chosen.has(twin)));
    return isWanted ? chosen.get(original)?.title : undefined;
  };
  return (current, round) =>
    current.flatMap((finding) => {
      const title = titleFor(finding, round);
      return title === undefined ? [] : withOnlyFixes(finding, (fix) => fix.title === title);
    });
}
