import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createPatch } from "diff";
import { complaintsOf, judgeShapedCases, observeConfigurations, type CaseJudgement } from "./configurations";
import { generateShapedCases, SHAPES, SHARED_HEADERS, type ShapedCase } from "./generate/shapes/cases";
import type { FixSources } from "./judge";

const BATCH_SIZE = 250;
const COMBINED = "two shapes";
const COLUMNS: Readonly<Record<string, (judgement: CaseJudgement) => number | boolean>> = {
  cases: () => 1,
  skipped: ({ isSkipped }) => isSkipped,
  changed: ({ isChanged }) => isChanged,
  leaks: ({ leaks }) => leaks,
  removed: ({ leaks, remaining }) => leaks - remaining,
  "broken builds": ({ brokenBuilds }) => brokenBuilds.length > 0,
  "with added faults": ({ addedFaults }) => addedFaults.length > 0,
  "engine errors": ({ errors }) => errors.length > 0,
};

export interface ShapeOptions {
  readonly seed: number;
  readonly count: number;
  readonly show: boolean;
  readonly shape?: string;
  readonly save?: string;
}

type Print = (line: string) => void;

/** Judges the fixes of shaped cases, prints each harm and the totals by shape, and says whether there was no harm. */
export async function printShapeFigures(options: ShapeOptions, fixSources: FixSources, print: Print): Promise<boolean> {
  const cases = chooseCases(options);
  if (options.save !== undefined) save(cases, options.save);
  const modes = [
    { label: "safe fixes", unsafe: false, judgements: [] as CaseJudgement[] },
    { label: "all fixes", unsafe: true, judgements: [] as CaseJudgement[] },
  ];
  for (let done = 0; done < cases.length; done += BATCH_SIZE) {
    const batch = cases.slice(done, done + BATCH_SIZE);
    const configurations = await observeConfigurations(batch);
    let latest: CaseJudgement[] = [];
    for (const { label, unsafe, judgements } of modes) {
      latest = await judgeShapedCases(batch, configurations, fixSources, { unsafe }, latest);
      for (const judgement of latest) {
        judgements.push(judgement);
        const complaints = complaintsOf(judgement);
        for (const { path, text } of complaints) print(`${path}: ${label}: ${options.show ? text : firstError(text)}`);
        if (options.show && complaints.length > 0) printFix(judgement, print);
      }
    }
  }
  print(`${cases.length} shaped cases from seed ${options.seed}`);
  for (const { label, judgements } of modes) printTable(label, judgements, print);
  return modes.every(({ judgements }) => judgements.flatMap(complaintsOf).length === 0);
}

function chooseCases({ seed, count, shape }: ShapeOptions): ShapedCase[] {
  if (shape === undefined) return generateShapedCases(seed, count);
  const names = SHAPES.map(({ name }) => name);
  if (!names.includes(shape)) throw new Error(`--shape takes one of ${names.join(", ")}`);
  return generateShapedCases(seed, count * SHAPES.length).filter(({ shapes }) => shapes[0]?.name === shape);
}

function save(cases: readonly ShapedCase[], folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const files of [SHARED_HEADERS, ...cases.map((each) => each.files)]) {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  }
}

/** Keeps the configuration, and one line of what a compiler said. */
function firstError(text: string): string {
  return text.replace(/^((?:with -D\w+: )*)[^]*?(error: .*)[^]*/, "$1$2");
}

function printFix({ tested, fixedFiles }: CaseJudgement, print: Print): void {
  for (const [path, text] of Object.entries(tested.files)) {
    const fixed = fixedFiles[path] ?? text;
    print(fixed === text ? text : createPatch(path, text, fixed, undefined, undefined, { context: Infinity }));
  }
  print(`driver: ${tested.driver}`);
}

function printTable(label: string, judgements: readonly CaseJudgement[], print: Print): void {
  const rowOf = ({ tested: { shapes } }: CaseJudgement): string | undefined =>
    shapes.length > 1 ? COMBINED : shapes[0]?.name;
  const names = [...SHAPES.map(({ name }) => name), COMBINED];
  const width = Math.max(...names.map((name) => name.length));
  const printRow = (name: string, chosen: readonly CaseJudgement[]): void => {
    const cells = Object.entries(COLUMNS).map(([heading, value]) =>
      String(chosen.reduce((total, each) => total + Number(value(each)), 0)).padStart(heading.length),
    );
    if (chosen.length > 0) print([`  ${name.padEnd(width)}`, ...cells].join("  "));
  };
  print([label.padEnd(width + 2), ...Object.keys(COLUMNS)].join("  "));
  for (const name of names)
    printRow(
      name,
      judgements.filter((each) => rowOf(each) === name),
    );
  printRow("all", judgements);
}
