import { describe, expect, test } from "vitest";
import { object, out, release } from "../../analysis/models/libraries/rows";
import type { Library, ResourceKind } from "../../analysis/models/types";
import { compareWithHeaders, type Exemption } from "./compare";
import { readDeclarations } from "./declarations";

const HEADER = `
  /* toyStatus toyCommentedCreate(toyPlan *plan); */
  #define toyPlanCreate toyPlanCreate_v2
  extern toyStatus TOYAPI toyPlanCreate(const struct toyOptions *options,
                                        toyPlan *plan, size_t size __dv(0));
  toyStatus toyPlanDestroy(toyPlan plan);
  toyStatus toyPlanRun(toyPlan plan, const int extents[]);
`;
const CREATE = out("toyPlanCreate toyPlanCreate_v2", { argument: 1 });
const PLAN = object("plan", "toyPlan", CREATE, "toyPlanDestroy");

function compare(kind: ResourceKind, header = HEADER, exemptions: readonly Exemption[] = []): string[] {
  const library: Library = { name: "toy", functions: /^toy[A-Z]/, headers: [], resources: [kind] };
  return compareWithHeaders(library, [library], readDeclarations([header]), exemptions);
}

describe("the header check", () => {
  test("accepts rows that agree with the header", () => {
    expect(compare(PLAN)).toEqual([]);
  });

  test("finds a name that is not declared, unless its row says so", () => {
    const adding = (undeclared: boolean): ResourceKind => ({
      ...PLAN,
      acquire: [...CREATE, ...out("toyPlanMake", { undeclared })],
    });
    expect(compare(adding(false))).toEqual(["toyPlanMake is not declared"]);
    expect(compare(adding(true))).toEqual([]);
  });

  test("finds a handle at another argument", () => {
    expect(compare({ ...PLAN, acquire: out("toyPlanCreate toyPlanCreate_v2") })).toContain(
      "toyPlanCreate: argument 0 is toyOptions*, not toyPlan*",
    );
  });

  test("finds a release that takes the handle by value, not by address", () => {
    expect(compare({ ...PLAN, release: release("toyPlanDestroy", { byAddress: true }) })).toEqual([
      "toyPlanDestroy: argument 0 is toyPlan, not toyPlan*",
    ]);
  });

  test("holds a release's other arguments against those that the acquisition repeats", () => {
    const header = HEADER.replace("Destroy(toyPlan plan)", "Destroy(toyPlan plan, size_t size)");
    const repeating = (argument: number): ResourceKind => ({
      ...PLAN,
      acquire: CREATE.map((call) => ({ ...call, repeats: [argument] })),
      release: release("toyPlanDestroy", { arity: 2 }),
    });
    expect(compare(PLAN, header)).toContain("toyPlanDestroy: takes 2 arguments, not 1");
    expect(compare(repeating(0), header)).toContain("toyPlanCreate: argument 0 is toyOptions*, not size_t");
    expect(compare(repeating(2), header)).toEqual([]);
  });

  test("finds a pair with no row, unless it is exempt", () => {
    const header = `${HEADER} toyStatus toyFileOpen(toyFile *file); static inline void toyFileClose(toyFile file) { }`;
    expect(compare(PLAN, header)).toEqual([
      "toyFileOpen has neither a row nor an exemption",
      "toyFileClose has neither a row nor an exemption",
    ]);
    expect(compare(PLAN, header, [{ calls: /^toyFile/, reason: "made up" }])).toEqual([]);
  });
});
