/** Compiles and runs classes whose members have become owners, also where another fix would come first. */
import { expect, test } from "vitest";
import { fixSources } from "../support/in-memory";
import { complaintsOf, judgeShapedCases, observeConfigurations } from "./configurations";
import { generateCase } from "./generate/shapes/cases";
import { owningMember } from "./generate/shapes/members";
import type { FixSources } from "./judge";

const CASES = Array.from({ length: 24 }, (_, seed) => generateCase(seed, owningMember));
const ALL_BUT_OWNERS = /^(?!Make )/;

test("owners compile, add no fault, and leak nothing", { timeout: 300_000 }, async () => {
  const fix: FixSources = (files, options) => fixSources(files, { ...options, declined: ALL_BUT_OWNERS });
  const judgements = await judgeShapedCases(CASES, await observeConfigurations(CASES), fix, { unsafe: true });
  expect(judgements.flatMap(complaintsOf)).toEqual([]);
  expect(judgements.filter(({ leaks }) => leaks === 0).map(({ tested }) => tested.path)).toEqual([]);
  expect(judgements.filter(({ remaining }) => remaining > 0).map(({ tested }) => tested.path)).toEqual([]);
});
