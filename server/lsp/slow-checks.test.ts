import { expect, it } from "vitest";
import { SlowChecks } from "./slow-checks";

/** A capital is a slow check of the document of that letter, and a small letter a quick one. */
function after(checks: string): SlowChecks {
  const slowChecks = new SlowChecks();
  for (const letter of checks) slowChecks.record(letter.toLowerCase(), letter === letter.toLowerCase() ? 10 : 900);
  return slowChecks;
}

it.each([
  ["one slow check", "aA", false],
  ["two slow checks in a row", "AA", true],
  ["a quick check since", "AAa", false],
  ["the opening of two large files", "AB", false],
  ["a slow document beside a quick one", "AbAb", true],
])("whether to wait for a pause after %s", (_, checks, waits) =>
  expect(after(checks).callForPause(["a", "b"])).toBe(waits),
);

it("does not wait for a document that will not be checked", () => expect(after("AA").callForPause(["b"])).toBe(false));

it("counts anew for a document that was closed", () => {
  const slowChecks = after("AA");
  slowChecks.forget("a");
  expect(slowChecks.callForPause(["a"])).toBe(false);
});
