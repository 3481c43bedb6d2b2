import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { build } from "./build";
import type { Behaviour, Program, Run } from "./program";

/** Compiles the program against the fake runtime, and runs each case with every call failing in turn. Keyed by path. */
export async function observe(program: Program): Promise<Map<string, Behaviour>> {
  const folder = await mkdtemp(path.join(tmpdir(), "cuda-hygiene-proof-"));
  try {
    for (const [name, text] of Object.entries(program.files)) {
      await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
      await writeFile(path.join(folder, name), text);
    }
    const { executable, errors } = await build(program, folder);
    const { stdout } = await promisify(execFile)(executable, { maxBuffer: Infinity });
    const behaviours = new Map<string, Behaviour>();
    for (const [name, runs] of readLog(stdout)) behaviours.set(name, { runs });
    for (const [name, buildError] of errors) behaviours.set(name, { buildError });
    return behaviours;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The runs of a case that has to compile. */
export function runsOf(behaviours: ReadonlyMap<string, Behaviour>, name: string): readonly Run[] {
  const behaviour = behaviours.get(name) ?? { buildError: "there is no such case" };
  if ("buildError" in behaviour) throw new Error(`${name} does not compile: ${behaviour.buildError}`);
  return behaviour.runs;
}

function readLog(log: string): Map<string, Run[]> {
  const runs = new Map<string, Run[]>();
  for (const record of log.split(/^run /m).slice(1)) {
    const [heading = "", ...events] = record.split("\n");
    const [name = "", inputs = "", failing = ""] = heading.split(" ");
    const run: Run = { inputs, failing, outcome: "", calls: [], acquired: [], held: [], faults: [] };
    for (const event of events) readEvent(event, run);
    const earlier = runs.get(name);
    if (earlier) earlier.push(run);
    else runs.set(name, [run]);
  }
  return runs;
}

function readEvent(event: string, run: Run): void {
  const [type, ...words] = event.split(" ");
  const text = words.join(" ");
  if (type === "call") run.calls.push(text);
  else if (type === "acquire") run.acquired.push(Number(text));
  else if (type === "held") run.held.push({ line: Number(words[0]), name: words[1] ?? "" });
  else if (type === "fault") run.faults.push(text);
  else if (type === "outcome") run.outcome = text;
}
