/** To see one case and its fix: npx tsx test/proof/measure.ts --only shaped --count 1 --show --seed NUMBER_IN_ITS_NAME */
import { beforeAll, describe, expect, test } from "vitest";
import { fixSources, UNDO_GUARD } from "../support/in-memory";
import {
  complaintsOf,
  judgeShapedCases,
  observeConfigurations,
  type CaseJudgement,
  type Configuration,
} from "./configurations";
import { checkInArm, releaseSharedByArms } from "./generate/shapes/arms";
import { failedAllocation, overload } from "./generate/shapes/calls";
import { generateCase, generateShapedCases, SHAPES } from "./generate/shapes/cases";
import { referenceCount } from "./generate/shapes/reference-count";
import type { FixSources } from "./judge";
import { runsOf } from "./observe";

/** Everything is compiled in each configuration; the limit only has to catch a hang. */
const TIME_LIMIT = 600_000;
/** The seeds from 0 take the shapes in turn. The rarer forms have seeds beyond those. */
const IN_TURN = 60;
const CASES = [
  ...generateShapedCases(0, IN_TURN),
  // A handler over a failed allocation, a split check in an arm, and a member that a counted release forgets.
  generateCase(66, failedAllocation),
  generateCase(77, checkInArm),
  generateCase(179, referenceCount),
  // A release that suits the arm whose acquisition is not reported.
  generateCase(169, releaseSharedByArms),
  // Memory of a pool that is still held when the device is reset.
  generateCase(85, overload),
];

let configurations: Configuration[];
let judgements: CaseJudgement[] = [];
beforeAll(async () => {
  configurations = await observeConfigurations(CASES);
}, TIME_LIMIT);

test("a shaped case is made from its seed alone", () => {
  expect(generateShapedCases(7, 3)).toEqual(CASES.slice(7, 10));
});

test("shaped cases compile in every configuration, and have no fault that could hide a fix's", () => {
  const faulty = configurations.flatMap(({ program, before }) =>
    program.cases.filter(({ path }) => runsOf(before, path).some(({ faults }) => faults.length > 0)),
  );
  // Their release suits only one arm, unless a slip has left it out.
  const mismatched = CASES.filter(({ shapes }) => shapes.includes(releaseSharedByArms));
  expect(faulty).not.toEqual([]);
  expect(mismatched).toEqual(expect.arrayContaining(faulty));
});

describe.each([
  ["safe fixes", false, undefined],
  ["all fixes", true, undefined],
  ["handlers that a guard comes before", true, UNDO_GUARD],
])("%s", (_name, unsafe, declined) => {
  beforeAll(async () => {
    const fix: FixSources = (files, options) => fixSources(files, { ...options, declined });
    judgements = await judgeShapedCases(CASES, configurations, fix, { unsafe }, judgements);
  }, TIME_LIMIT);

  test.each(SHAPES.map(({ name }) => name))("do no harm to %s", (name) => {
    const own = judgements.filter(({ tested }) => tested.shapes[0]?.name === name);
    expect(own.filter(({ isSkipped }) => !isSkipped)).not.toEqual([]);
    expect(own.flatMap(complaintsOf)).toEqual([]);
  });

  test("remove some leaks, so that there is something to judge", () => {
    expect(judgements.filter(({ leaks, remaining }) => remaining < leaks)).not.toEqual([]);
  });
});
