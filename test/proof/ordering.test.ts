/** A program has a fault of order exactly if its result changes when the runtime delays its queued work. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { checkSources } from "../support/in-memory";

const DOWN = "cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);";
const UP = "cudaMemcpyAsync(device, host, 4, cudaMemcpyHostToDevice, stream);";

const USES = [
  { copy: DOWN, access: "seen = *host;", rule: "read-before-sync" },
  { copy: DOWN, access: "memcpy(&seen, host, 4);", rule: "read-before-sync" },
  { copy: UP, access: "host[0] = 2;", rule: "buffer-in-flight" },
  { copy: UP, access: "seen = *host;", rule: "buffer-in-flight" },
];

const CONDITIONS = ["", "if (flag) "];

const WAITS = [
  "",
  "cudaGetLastError();",
  "cudaEventRecord(event, stream);",
  "cudaStreamSynchronize(stream);",
  "cudaDeviceSynchronize();",
  "cudaEventRecord(event, stream); cudaEventSynchronize(event);",
  "while (cudaStreamQuery(stream) == cudaErrorNotReady) {}",
  "drain();",
  "idle();",
  "if (flag) cudaStreamSynchronize(stream);",
  "if (!flag) cudaStreamSynchronize(stream);",
];

const CASES = USES.flatMap(({ copy, access, rule }) =>
  CONDITIONS.flatMap((condition) => WAITS.map((wait) => ({ steps: `${condition}${copy} ${wait} ${access}`, rule }))),
);

const HELPERS = "void drain() { cudaDeviceSynchronize(); } void idle() { cudaGetLastError(); }";

/** One on each line, after that of the helpers. */
const FUNCTIONS = CASES.map(
  ({ steps }, at) =>
    `int case${at}(bool flag, int* device, cudaStream_t stream, cudaEvent_t event) { int* host; int seen = 0; ` +
    `if (cudaMallocHost(&host, 4)) return 0; *host = 1; ${steps} cudaFreeHost(host); return seen; }`,
);

const SOURCE = [HELPERS, ...FUNCTIONS].join("\n");

const DRIVER = `
int run(int (*program)(bool, int*, cudaStream_t, cudaEvent_t), bool flag, bool delayed) {
  int device = 7;
  size_t event = 0;
  delays = delayed;
  int seen = program(flag, &device, nullptr, &event);
  return seen * 10 + device;
}
int main() {
  for (auto program : {${CASES.map((_, at) => `case${at}`).join(", ")}})
    putchar('0' + (run(program, true, true) != run(program, true, false) || run(program, false, true) != run(program, false, false)));
}`;

function faultsAtRunTime(): boolean[] {
  const folder = mkdtempSync(join(tmpdir(), "ordering-"));
  try {
    const program = join(folder, "program");
    const input = `#include <cstdio>\n#include "${resolve("test/proof/runtime/delayed.h")}"\n${SOURCE}${DRIVER}`;
    execFileSync("g++", ["-w", "-x", "c++", "-", "-o", program], { input });
    return Array.from(execFileSync(program, { encoding: "utf8" }), (digit) => digit === "1");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test("the ordering rules report the programs whose results depend on a delay, and no others", async () => {
  const faults = faultsAtRunTime();
  const findings = await checkSources({ "main.cu": SOURCE });
  const found = findings
    .filter(({ rule }) => USES.some((use) => use.rule === rule))
    .map(({ rule, line }) => `${rule}: ${CASES[line - 2]?.steps ?? ""}`);
  const shown = CASES.filter((_, at) => faults[at]).map(({ rule, steps }) => `${rule}: ${steps}`);
  expect(shown.length).toBeGreaterThan(0);
  expect(found).toEqual(shown);
}, 120_000);
