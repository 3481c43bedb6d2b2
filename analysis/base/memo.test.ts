import { describe, expect, it } from "vitest";
import { Random } from "../../test/proof/generate/random";
import { Dependencies, type LastingResults, type Table } from "./memo";

const [INPUTS, RESULTS] = [6, 20];

describe("cached results", () => {
  it("are computed again only as far as they come out differently", () => {
    const dependencies = new Dependencies();
    const computed: string[] = [];
    let word = "one";
    const text = dependencies.table(() => word);
    const length = dependencies.cell(() => (computed.push("length"), text.get("a").length));
    const double = dependencies.cell(() => (computed.push("double"), 2 * length()));
    double();
    computed.length = 0;
    word = "two";
    text.invalidate("a");
    expect([double(), computed]).toEqual([6, ["length"]]);
  });

  it("refuse a change that they were told would never come", () => {
    const text = new Dependencies(new Map()).table(() => "one");
    expect(text.get("a")).toBe("one");
    expect(() => text.invalidate("a")).toThrow("opened for one scan");
  });

  it("outlast a scan's forgetting only where they are meant to", () => {
    const [lasting, computed]: [LastingResults, string[]] = [new Map(), []];
    for (const dependencies of [new Dependencies(lasting), new Dependencies(lasting)]) {
      const kept = dependencies.lastingTable("kept", () => void computed.push("kept"));
      const other = dependencies.table(() => void computed.push("other"));
      for (const table of [kept, other, kept, other]) expect(table.get("__proto__")).toBeUndefined();
    }
    expect(computed).toEqual(["kept", "other", "other"]);
  });

  it.each([...Array<number>(20).keys()])("stay right while what they read changes, or throws (seed %i)", (seed) => {
    const random = new Random(seed);
    const inputs = Array.from({ length: INPUTS }, () => 0);
    const reads = Array.from({ length: RESULTS }, (_, key) =>
      [0, 1, 2].map(() => random.between(0, Math.max(0, key - 1))),
    );
    // Its first input decides which other one a result reads.
    const rule = (key: number, read: (key: number) => number): number => {
      if (key < INPUTS) return inputs[key] as number;
      const [test, even, odd] = reads[key] as [number, number, number];
      const value = (orFour(read, orFour(read, test) % 2 ? odd : even) + key) % 5;
      if (value === 4) throw new Error("four");
      return value;
    };
    const afresh = (key: number): number => rule(key, afresh);
    const table: Table<number, number> = new Dependencies().table((key) => rule(key, (inner) => table.get(inner)));
    for (let step = 0; step < 300; step++) {
      // Inputs are edited for the first time one after another, as files are opened.
      const edited = random.between(0, Math.floor((step * INPUTS) / 300));
      inputs[edited] = random.between(0, 3);
      table.invalidate(edited);
      const asked = random.between(0, RESULTS - 1);
      expect(orFour((key) => table.get(key), asked)).toBe(orFour(afresh, asked));
    }
  });
});

function orFour(read: (key: number) => number, key: number): number {
  try {
    return read(key);
  } catch {
    return 4;
  }
}
