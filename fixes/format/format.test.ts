import { expect, test } from "vitest";
import { fixSources } from "../../test/support/in-memory";
import { CHECKS } from "../../test/support/marked";

const SOURCE = `#include "../checks.h"
void wait(hipStream_t lane) {
  hipEvent_t done;
  OR_THROW(hipEventCreate(&done));
  OR_THROW(hipEventRecord(done, lane));
  OR_THROW(hipEventDestroy(done));
}
`;

async function fixed(styles: Record<string, string>, source = SOURCE): Promise<string> {
  const files = { "checks.h": CHECKS, "src/a.cu": source, ...styles };
  return (await fixSources(files, { unsafe: false }))["src/a.cu"] ?? "";
}

const NO_SHORT_LAMBDAS = "BasedOnStyle: LLVM\nAllowShortLambdasOnASingleLine: None\n";
const OPEN_LAMBDA = "  auto event_deleter = [](hipEvent_t handle) {\n    (void)hipEventDestroy(handle);\n  };\n";

test("new lines follow the nearest .clang-format", async () => {
  expect(await fixed({ ".clang-format": "ColumnLimit: 200", "src/.clang-format": NO_SHORT_LAMBDAS })).toContain(
    OPEN_LAMBDA,
  );
});

test("a style that inherits gets the options above it", async () => {
  const own = "BasedOnStyle: InheritParentConfig\nColumnLimit: 200\n";
  const text = await fixed({ ".clang-format": NO_SHORT_LAMBDAS, "src/.clang-format": own });
  expect(text).toContain(OPEN_LAMBDA);
  expect(text).toContain("decltype(event_deleter)> done_guard(done, event_deleter);");
});

test("a line that an edit makes too long is broken", async () => {
  expect(await fixed({ ".clang-format": "ColumnLimit: 44" })).toContain(
    "  OR_THROW(hipEventDestroy(\n      done_guard.release()));",
  );
});

test("line ends stay as they are", async () => {
  expect(await fixed({ ".clang-format": NO_SHORT_LAMBDAS }, SOURCE.replaceAll("\n", "\r\n"))).not.toMatch(/[^\r]\n/);
});

test.each([
  ["that the function does not follow", `${NO_SHORT_LAMBDAS}SpacesInParentheses: true\n`],
  ["for another language", "Language: Java\n"],
])("a style %s is passed over", async (_, style) => {
  expect(await fixed({ ".clang-format": style })).toBe(await fixed({}));
});
