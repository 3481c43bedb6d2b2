import { expect, test, vi } from "vitest";
import { fixSources } from "../support/in-memory";
import { generateProgram } from "./generate/cases";
import { JUDGED_RULES, judgeFixes } from "./judge";
import { observe, runsOf } from "./observe";
import { leakingLines } from "./program";
import { WRITTEN_CASES } from "./written-cases";

// Each test compiles everything twice; the limit only has to catch a hang.
vi.setConfig({ testTimeout: 300_000 });

test("each written case leaks, and after its fix does not", async () => {
  const before = await observe(WRITTEN_CASES);
  expect(WRITTEN_CASES.cases.filter(({ path }) => leakingLines(runsOf(before, path)).size === 0)).toEqual([]);
  const { remaining, brokenBuilds, addedFaults } = await judgeFixes(WRITTEN_CASES, before, fixSources, {
    unsafe: true,
  });
  expect({ remaining, brokenBuilds, addedFaults }).toEqual({ remaining: [], brokenBuilds: [], addedFaults: [] });
});

test("the fixes of random cases compile, add no fault, remove the leaks, and leave nothing for a second run", async () => {
  const program = generateProgram(1, 30);
  const judgement = await judgeFixes(program, await observe(program), fixSources, { unsafe: true });
  expect([...judgement.brokenBuilds, ...judgement.addedFaults]).toEqual([]);
  expect(judgement.remaining.length).toBeLessThanOrEqual(judgement.leaks * 0.05);
  expect(await fixSources(judgement.fixedFiles, { unsafe: true, rules: JUDGED_RULES })).toEqual(judgement.fixedFiles);
});
