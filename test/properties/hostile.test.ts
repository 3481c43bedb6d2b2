import { expect, it } from "vitest";
import { checkFile } from "../../rules/runner/check";
import { MemoryProject } from "../support/in-memory";
import { NEVER_FREED } from "../support/samples";
import { HOSTILE } from "./hostile";

it.each(Object.entries(HOSTILE))("%s cost no other function its finding", async (_, { text, skipped }) => {
  const memory = await MemoryProject.open({ "a.cu": `${text}\n${NEVER_FREED}` });
  const report = checkFile(memory.project, memory.path("a.cu"));
  expect(report.skipped).toMatchObject(skipped ? [{ name: "f", reason: expect.stringContaining(skipped) }] : []);
  expect(report.findings.filter(({ severity }) => severity === "warning")).toMatchObject([{ symbol: "scratch" }]);
});
