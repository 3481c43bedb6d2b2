import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { MAX_COUNT, type Case, type Program } from "./program";

const execute = promisify(execFile);

const RUNTIME = path.join(import.meta.dirname, "runtime");
const RUNTIME_SOURCES = ["api.c", "ledger.c", "exit.c", "library.cpp", "runner.cpp"].map((name) =>
  path.join(RUNTIME, name),
);
const RUNTIME_OBJECTS = RUNTIME_SOURCES.map((source) => `${path.parse(source).name}.o`);
const STRICT = ["-Wall", "-Wextra", "-Werror", "-I", RUNTIME];
/** Gives every uninitialised local the same invalid value. GCC has it from version 12. */
const POISON_LOCALS = "-ftrivial-auto-var-init=pattern";

export interface Build {
  readonly executable: string;
  /** By path, the cases that were left out. */
  readonly errors: ReadonlyMap<string, string>;
}

/** Builds the program's cases into one executable. Its files must already be in the folder. */
export async function build(program: Program, folder: string): Promise<Build> {
  const objects: string[] = [];
  const errors = new Map<string, string>();
  const canPoison = (await compile(folder, "gcc", [POISON_LOCALS, "-E", "-xc", "/dev/null"])) === undefined;
  const flags = [...STRICT, ...(canPoison ? [POISON_LOCALS] : []), ...(program.compilerOptions ?? [])];
  let units = 0;

  async function buildTogether(cases: readonly Case[]): Promise<void> {
    const [first] = cases;
    if (first === undefined) return;
    const unit = `unit-${units++}${path.extname(first.path)}`;
    await writeFile(path.join(folder, unit), cases.map(withDriver).join(""));
    const error = await compileUnit(folder, unit, flags);
    if (error === undefined) {
      objects.push(`${unit}.o`);
    } else if (cases.length === 1) {
      errors.set(first.path, error);
    } else {
      // A case is broken only if it fails alone: two files may well give their helpers the same name.
      const named = cases.filter((each) => error.includes(`${each.path}:`));
      const suspects = named.length > 0 ? named : cases;
      for (const suspect of suspects) await buildTogether([suspect]);
      await buildTogether(cases.filter((each) => !suspects.includes(each)));
    }
  }

  for (const group of groupByIncludes(program)) await buildTogether(group);
  await writeFile(path.join(folder, "table.c"), table(program.cases.filter((each) => !errors.has(each.path))));
  const error =
    (await compile(folder, "gcc", ["-c", "-I", RUNTIME, "table.c", ...RUNTIME_SOURCES])) ??
    (await compile(folder, "g++", ["-o", "cases", "table.o", ...RUNTIME_OBJECTS, ...objects]));
  if (error !== undefined) throw new Error(error);
  return { executable: path.join(folder, "cases"), errors };
}

/**
 * Standard headers are most of the cost, so cases share a unit; but only those with the same includes, or one would hide
 * another's missing one. An include after an `#if` may be missing in this configuration, so such a case stays alone.
 */
function groupByIncludes({ cases, files }: Program): Case[][] {
  const groups = new Map<string, Case[]>();
  for (const each of cases) {
    const includes = [...(files[each.path]?.match(/^#include \S+/gm) ?? [])].sort();
    const isAlone = /^#\s*if[^]*^\s*#\s*include/m.test(files[each.path] ?? "");
    const key = isAlone ? each.path : [path.extname(each.path), ...includes].join();
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  return [...groups.values()];
}

async function compileUnit(folder: string, unit: string, flags: readonly string[]): Promise<string | undefined> {
  const toObject = [...flags, "-c", unit, "-o", `${unit}.o`];
  if (unit.endsWith(".c")) return compile(folder, "gcc", ["-std=c99", ...toObject]);
  const [old, recent] = await Promise.all([
    compile(folder, "g++", ["-std=c++14", ...toObject]),
    compile(folder, "g++", ["-std=c++20", ...flags, "-fsyntax-only", unit]),
  ]);
  return old ?? recent;
}

/** Gives the compiler's complaint, if it has one. */
async function compile(folder: string, compiler: string, options: readonly string[]): Promise<string | undefined> {
  try {
    await execute(compiler, options, { cwd: folder, maxBuffer: Infinity });
    return undefined;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    if (typeof code !== "number") throw new Error(`The proof could not run ${compiler}`, { cause: error });
    return stderr ?? "";
  }
}

function driverSignature(each: Case): string {
  return `int drive_${each.path.replace(".", "_")}(int first, int second, int count)`;
}

function withDriver(each: Case): string {
  return `#include "${each.path}"
${each.path.endsWith(".c") ? "" : 'extern "C" '}${driverSignature(each)} {
  (void)first, (void)second, (void)count;
  ${each.driver}
}
`;
}

function table(cases: readonly Case[]): string {
  const rows = cases.map((each) => {
    const limit = (input: string, value: number): number =>
      new RegExp(`\\b${input}\\b`).test(each.driver) ? value : 0;
    const limits = [limit("first", 1), limit("second", 1), limit("count", MAX_COUNT)].join(", ");
    return `{drive_${each.path.replace(".", "_")}, ${limits}, "${each.path}"},`;
  });
  const prototypes = cases.map((each) => `${driverSignature(each)};`);
  return ['#include "runner.h"', ...prototypes, "const Case CASES[] = {", ...rows, "{0}};", ""].join("\n");
}
