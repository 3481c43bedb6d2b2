/**
 * usage: tsx test/properties/fuzz.ts SECONDS [FIRST_SEED] [FILE…]
 * Damages seeded projects, or the given source files, and fails on an internal error, on a check that takes far too
 * long, or on a report that differs from a fresh start's.
 */
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { Random } from "../proof/generate/random";
import { MemoryProject } from "../support/in-memory";
import { edited, keyTyped } from "./edits";
import { internalErrorsIn, projectFor, reportsOf } from "./projects";

const EDITS_PER_SEED = 30;
const HANG_SECONDS = 20;

async function fuzz(seed: number, paths: readonly string[]): Promise<void> {
  const random = new Random(seed);
  const path = paths.length > 0 ? random.pick(paths) : undefined;
  const files: Record<string, string> = path
    ? { [`main${extname(path)}`]: readFileSync(path, "utf8") }
    : projectFor(seed);
  const names = Object.keys(files);
  const memory = await MemoryProject.open(files);
  for (let step = 0; step < EDITS_PER_SEED; step++) {
    const name = random.pick(names);
    memory.write(
      memory.path(name),
      (files[name] = (random.chance(0.5) ? edited : keyTyped)(files[name] ?? "", random)),
    );
    const start = performance.now();
    const reports = reportsOf(memory, names);
    deepStrictEqual(internalErrorsIn(reports), []);
    if (performance.now() - start > HANG_SECONDS * 1000) throw new Error(`Edit ${step} took too long`);
    if (step % 5 === 4) deepStrictEqual(reports, reportsOf(await MemoryProject.open(files), names));
  }
}

async function main([seconds = "", firstSeed = "0", ...paths]: readonly string[]): Promise<void> {
  if (!(Number(seconds) > 0)) throw new Error("usage: fuzz.ts SECONDS [FIRST_SEED] [FILE…]");
  let [count, failures] = [0, 0];
  for (; process.uptime() < Number(seconds); count++) {
    const seed = Number(firstSeed) + count;
    await fuzz(seed, paths).catch((error: unknown) => {
      failures++;
      console.error(`Seed ${seed}: ${String(error).slice(0, 1500)}`);
    });
  }
  console.log(`${count} seeds, ${count * EDITS_PER_SEED} edits, ${failures} failures`);
  process.exitCode = Number(failures > 0);
}

void main(process.argv.slice(2));
