import { describe, expect, it } from "vitest";
import { fixSources, UNDO_GUARD } from "../../test/support/in-memory";
import { CHECKS } from "../../test/support/marked";

const LOOP = "for (int i = 0; i < n; i++) { OR_THROW(cudaDeviceSynchronize()); }";

async function fixed(statement: string): Promise<string> {
  const source = `#include "checks.h"
#define EMPTY_HERE
#define EMPTY_CALL(x)
void visit(int n) {
  int before;
  cudaGetDevice(&before);
  cudaSetDevice(1);
  ${statement}
  cudaSetDevice(before);
}
`;
  return (
    (await fixSources({ "checks.h": CHECKS, "main.cu": source }, { unsafe: true, declined: UNDO_GUARD }))["main.cu"] ??
    ""
  );
}

describe("what may govern a statement in another build", () => {
  it.each([
    "if (n) { EMPTY_HERE return; }",
    "if (n) EMPTY_CALL(n) return;",
    "if (n) { UNKNOWN_TEST(n) return; }",
    "if (n) {\n#if 0\n  if (n > 1)\n#endif\n  return;\n  }",
    "EMPTY_HERE OR_THROW(cudaDeviceSynchronize());",
  ])("keeps a fix away: %j", async (statement) => {
    const text = await fixed(statement);
    expect(text).toContain(statement);
    expect(text).not.toContain("(void)cudaSetDevice");
  });

  it.each([
    "EMPTY_HERE",
    "UNKNOWN_UNROLL",
    "#pragma unroll\n",
    "#pragma clang loop \\\n    unroll(full)",
    "#ifdef UNROLLS\n#pragma unroll\n#endif",
  ])("stays with its loop, which gets the try block inside: %j", async (prefix) => {
    const text = await fixed(`${prefix}\n  ${LOOP}`);
    expect(text).toContain(`${prefix}\n  for (`);
    expect(text).toContain("(void)cudaSetDevice(before);");
  });

  it.each(["EMPTY_CALL(n);", "UNKNOWN_TRACE(n)", "#pragma GCC diagnostic pop", "#if 0\n  trace(n);\n#endif"])(
    "is not what stands by itself: %j",
    async (other) =>
      expect(await fixed(`if (n) {\n${other}\n    return;\n  }`)).toContain(
        `${other}\n    (void)cudaSetDevice(before);\n    return;`,
      ),
  );
});
