/** Compiles the fixes that name the standard library, where a project has a `std` of its own. */
import { beforeAll, describe, expect, test } from "vitest";
import { fixSources } from "../support/in-memory";
import { observe, runsOf } from "./observe";
import type { Behaviour } from "./program";

const HEADER = `#pragma once
#include <cuda_runtime.h>
#define CHECK(call) do { if ((call) != cudaSuccess) throw 1; } while (0)
namespace kit { inline namespace v2 { namespace std { struct byte; } } }
namespace deep { namespace std { struct byte; } }
namespace other { struct byte; }
namespace renamed { namespace std = other; }
namespace plain { using namespace other; }
#define KIT_BEGIN_NAMESPACE namespace kit {
#define KIT_END_NAMESPACE }
`;

const BUFFER = "void* block;\n  CHECK(cudaMalloc(&block, 8));\n  CHECK(cudaMemset(block, 0, 8));\n  cudaFree(block);";
const STREAM =
  "cudaStream_t lane;\n  CHECK(cudaStreamCreate(&lane));\n  CHECK(cudaStreamSynchronize(lane));\n  cudaStreamDestroy(lane);";
const ELEMENTS = `void* blocks[2] = {};
  for (int i = 0; i < 2; i++) CHECK(cudaMalloc(&blocks[i], 8));
  if (cudaDeviceSynchronize()) return;
  if (cudaDeviceSynchronize()) return;
  if (cudaDeviceSynchronize()) return;
  for (int i = 0; i < 2; i++) cudaFree(blocks[i]);`;
const LANE = `struct Lane { Lane(const Lane&) = delete; Lane() { CHECK(cudaStreamCreate(&s)); } ~Lane() { cudaStreamDestroy(s); } cudaStream_t s; };
static Lane* shared = nullptr;`;

const run = (statements: string): string => `inline void run_() {\n  ${statements}\n}`;
const within = (name: string, code: string): string => `namespace ${name} {\n${code}\n}`;

const HIDDEN: Readonly<Record<string, string>> = {
  buffer: within("kit", run(BUFFER)),
  stream: within("deep", within("inner", run(STREAM))),
  elements: within("kit", run(ELEMENTS)),
  alias: within("renamed", run(BUFFER)),
  directive: `using namespace deep;\n${run(BUFFER)}`,
  macro: `KIT_BEGIN_NAMESPACE\n${run(BUFFER)}\nKIT_END_NAMESPACE`,
  once: within("kit", `cudaStream_t side;\n${run("if (!side) CHECK(cudaStreamCreate(&side));")}`),
  global: within("kit", `${LANE}\n${run("shared = new Lane();")}`),
};

function fileOf([name, code]: [string, string]): [string, string] {
  return [`${name}.cpp`, `#include "check.h"\n${code.replace("run_", `run_${name}`)}\n`];
}

async function fixedAlone(code: string): Promise<string | undefined> {
  const files = { "check.h": HEADER, "main.cpp": `#include "check.h"\n${code}\n` };
  return (await fixSources(files, { unsafe: true }))["main.cpp"];
}

describe("a fix where `std` is hidden", () => {
  let fixed: Record<string, string>;
  let behaviours: Map<string, Behaviour>;

  beforeAll(async () => {
    const files = Object.fromEntries(Object.entries(HIDDEN).map(fileOf));
    fixed = await fixSources({ "check.h": HEADER, ...files }, { unsafe: true });
    behaviours = await observe({
      files: fixed,
      cases: Object.keys(files).map((path) => ({ path, driver: "return 0;" })),
    });
  }, 300_000);

  test.each(Object.keys(HIDDEN))("compiles in the case %s", (name) => {
    expect(fixed[`${name}.cpp`]).toContain(" ::std::");
    expect(runsOf(behaviours, `${name}.cpp`)).toHaveLength(1);
  });

  test.each([within("cuda::experimental", run(BUFFER)), `using namespace cuda;\n${run(BUFFER)}`])(
    "knows of libcu++ out of sight in %s",
    async (code) => expect(await fixedAlone(code)).toContain(" ::std::unique_ptr"),
  );
});

test("a fix beside another project's namespace `cuda` spells a plain `std`", async () =>
  expect(await fixedAlone(`using namespace at::cuda;\n${run(BUFFER)}`)).toContain(" std::unique_ptr"));

test.each(["plain", "at::cuda", "kitchen"])("a fix in namespace %s spells a plain `std`", async (name) =>
  expect(await fixedAlone(within(name, run(BUFFER)))).toContain(" std::unique_ptr"),
);
