import { expect, test } from "vitest";
import { fixSources } from "../../test/support/in-memory";
import { CHECKS } from "../../test/support/marked";

async function fixed(code: string): Promise<string | undefined> {
  const files = { "checks.h": CHECKS, "main.cu": `#include "checks.h"\n${code}` };
  return (await fixSources(files, { unsafe: true }))["main.cu"];
}

const STAGE = `
  void* block;
  OR_THROW(cudaMallocAsync(&block, 8, lane));
  OR_THROW(cudaMemsetAsync(block, 0, 8, lane));
  cudaFreeAsync(block, lane);
`;

test.each([
  ["auto [lane, rank] = pick();", "[&, &lane = lane](void* ptr)"],
  ["const auto& [rank, lane] = pick();", "[&, &lane = lane](void* ptr)"],
  ["auto [one, two] = pick(); cudaStream_t lane = one;", "[&](void* ptr)"],
])("a deleter after `%s` starts with %s", async (declaration, head) =>
  expect(await fixed(`void stage() {\n${declaration} {${STAGE}}\n}`)).toContain(`= ${head} {`),
);

test("the deleter of an array captures a structured binding by an initializer", async () => {
  const text = await fixed(`void stage(int mode) {
  auto [lane, count] = pick();
  void* blocks[4] = {};
  for (int i = 0; i < count; i++) OR_THROW(cudaMallocAsync(&blocks[i], 8, lane));
  if (mode == 1) return;
  if (mode == 2) return;
  if (mode == 3) return;
  for (int i = 0; i < count; i++) cudaFreeAsync(blocks[i], lane);
}`);
  expect(text).toContain("= [&, &lane = lane](void*) {");
});

test("a lambda that is called once captures only the bindings from outside", async () => {
  const text = await fixed(`cudaStream_t side;
void prepare() {
  auto [flags, unused] = options();
  if (!side) {
    auto [low, high] = priorities();
    OR_EXIT(cudaStreamCreateWithPriority(&side, flags, high));
  }
}`);
  expect(text).toContain("std::call_once(side_once, [&, &flags = flags] {");
});
