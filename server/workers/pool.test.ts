import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../test/support/scratch";
import { runPool, type PoolOptions } from "./pool";
import { Shares } from "./shares";

/** Answers each path with itself, unless the path tells it to fail. */
const WORKER = `
const { parentPort, resourceLimits } = require("node:worker_threads");
let answered = 0;
parentPort.on("message", (path) => {
  if (path === "throws") throw new Error("broken");
  if (path === "exits") process.exit(3);
  if (path === "hangs") for (;;);
  if (path === "needs a fresh worker" && answered > 0) throw new Error("out of memory");
  if (path === "needs a large heap" && resourceLimits.maxOldGenerationSizeMb < 1024) throw new Error("out of memory");
  answered++;
  parentPort.postMessage("answered " + path);
});`;

const ORDINARY = Array.from({ length: 30 }, (_, index) => `file ${index}`);

/** Each result, in the order of arrival. */
async function run(paths: readonly string[], options: Partial<PoolOptions<string>> = {}): Promise<string[]> {
  const results: string[] = [];
  const onResult = (path: string, result: string): void => {
    results.push(`${path}: ${result}`);
    options.onResult?.(path, result);
  };
  await runPool(paths, {
    script: `${scratchFolder({ "worker.cjs": WORKER })}/worker.cjs`,
    workerData: undefined,
    workers: 1,
    patienceSeconds: 50,
    ...options,
    onResult,
    onFailure: onResult,
  });
  return results;
}

const answered = (paths: readonly string[]): string[] => paths.map((path) => `${path}: answered ${path}`);

describe.each([1, 3])("with %i workers", (workers) => {
  it.each([
    ["throws", "its check crashed: broken"],
    ["exits", "its check crashed"],
    ["needs a fresh worker", "answered needs a fresh worker"],
    ["needs a large heap", "answered needs a large heap"],
  ])("a file that %s costs no other file its result", async (path, outcome) => {
    const results = await run(ORDINARY.toSpliced(5, 0, path), { workers });
    expect(results.sort()).toEqual([...answered(ORDINARY), `${path}: ${outcome}`].sort());
  });
});

it("gives up on a file that hangs, and goes on", async () => {
  expect(await run(ORDINARY.toSpliced(5, 0, "hangs"), { patienceSeconds: 3 })).toEqual(
    answered(ORDINARY).toSpliced(5, 0, "hangs: its check took more than 3 seconds"),
  );
});

it("gives each worker neighbouring files, and an idle one the far end of another's", () => {
  const shares = new Shares([..."abcdefgh"], 2);
  expect([0, 0, 0, 0, 0, 0, 1, 1, 1, 0].map((worker) => shares.next(worker) ?? "-").join("")).toBe("abcdghef--");
});
