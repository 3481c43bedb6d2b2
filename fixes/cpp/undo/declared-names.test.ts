import { describe, expect, it } from "vitest";
import { fixSources, UNDO_GUARD } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";

/** The text of each try block that the fix makes. */
async function tryBlocks(between: string, later: string): Promise<string[]> {
  const source = `#include "checks.h"
int limit;
void visit(int n) {
  int before;
  cudaGetDevice(&before);
  cudaSetDevice(1);
  OR_THROW(cudaDeviceSynchronize());
  ${between}
  OR_THROW(cudaDeviceSynchronize());
  cudaSetDevice(before);
  ${later}
}
`;
  const text =
    (await fixSources({ "checks.h": CHECKS, "main.cu": source }, { unsafe: true, declined: UNDO_GUARD }))["main.cu"] ??
    "";
  return text.match(/try \{[^]*?\} catch/g) ?? [];
}

describe("a new try block", () => {
  it.each([
    "extern int item;",
    "extern int other, *item[3];",
    "int (item) = 3;",
    "float (*item)[2] = nullptr;",
    "rows::Row (*item)[2];",
    "static enum { item } kind;",
    "UNKNOWN_DECLARE(item);",
    "UNKNOWN_DECLARE(int, item);",
    "UNKNOWN_ASSIGN(auto item, make());",
    "UNKNOWN_ASSIGN(Row* item, make());",
    "UNKNOWN_ASSIGN(const std::vector<int>& item, make());",
    "UNKNOWN_ASSIGN(auto [item, other], make());",
  ])("does not hide the name that this declares: %s", async (declaration) => {
    const blocks = await tryBlocks(declaration, "report(item);");
    expect(blocks.join().match(/cudaDeviceSynchronize/g)).toHaveLength(2);
    expect(blocks.filter((block) => block.includes(declaration) && !block.includes("report(item)"))).toEqual([]);
  });

  it.each([
    ["UNKNOWN_DECLARE(item);", "report(n);"],
    ["UNKNOWN_EQUAL(n, limit);", "report(n, limit);"],
    ["UNKNOWN_EQUAL(cudaPeekAtLastError(), cudaSuccess);", "report(cudaSuccess);"],
    ["show(item);", "report(item);"],
  ])("takes in %s before %s", async (between, later) => {
    const blocks = await tryBlocks(between, later);
    expect(blocks).toHaveLength(1);
    expect(blocks[0]).toContain(between);
    expect(blocks[0]).not.toContain(later);
  });
});
