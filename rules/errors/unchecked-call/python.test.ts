import { expect, test } from "vitest";
import { checkSources } from "../../../test/support/in-memory";
import { PYTHON_PRELUDE, testPythonFindings, testPythonFixes } from "../../../test/support/python";

testPythonFindings({
  "dropped, or overwritten unread": `def work(buffer, stream):
    driver.cuMemsetD8(buffer, 0, 1)  # expect: unchecked-call
    (status,) = driver.cuStreamSynchronize(stream)  # expect: unchecked-call
    (status,) = driver.cuCtxSynchronize()
    return status
`,
  "releases, queries and clean-up": `def work(buffer, stream):
    try:
        driver.cuStreamQuery(stream)
    finally:
        driver.cuStreamSynchronize(stream)
        driver.cuMemFree(buffer)
`,
});

test.each([
  ["info", "check(driver.cuInit(0))\n    driver.cuMemsetD8(buffer, 0, 1)"],
  ["hint", "driver.cuMemsetD8(buffer, 0, 1)"],
  ["hint", "check(driver.cuInit(0))\n    (_,) = driver.cuMemsetD8(buffer, 0, 1)"],
])("is a(n) %s in: %s", async (severity, body) => {
  const findings = await checkSources({ "app.py": `${PYTHON_PRELUDE}def work(buffer):\n    ${body}\n` });
  expect(findings.map((finding) => finding.severity)).toEqual([severity]);
});

testPythonFixes({
  "the file's own helper checks it": [
    "def f():\n    check(driver.cuInit(0))\n    driver.cuCtxSynchronize()\n",
    "def f():\n    check(driver.cuInit(0))\n    check(driver.cuCtxSynchronize())\n",
  ],
});
