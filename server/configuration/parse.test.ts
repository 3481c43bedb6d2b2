import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { parse } from "jsonc-parser";
import { expect, it } from "vitest";
import { FileMistake } from "../errors";
import { parseConfiguration } from "./parse";
import { jsonSchema } from "./schema";

const FROZEN = readFileSync("test/frozen/configuration-1.jsonc", "utf8");

function mistakeIn(text: string): string | undefined {
  try {
    parseConfiguration("c.json", text);
    return undefined;
  } catch (error) {
    if (error instanceof FileMistake) return error.describe();
    throw error;
  }
}

it("reads every key of version 1, with its comments and trailing commas", () => {
  expect(parseConfiguration("c.json", FROZEN)).toEqual(parse(FROZEN));
});

it("takes a file with nothing but a comment for the defaults", () => {
  expect(parseConfiguration("c.json", "// later\n")).toEqual({});
});

it("has a JSON schema that agrees with the reader", () => {
  const isValid = new Ajv({ strict: false }).compile(jsonSchema());
  const samples = [parse(FROZEN) as unknown, { rules: { leek: "off" } }, { rules: { leak: "loud" } }, { excludes: [] }];
  expect(samples.map((sample) => isValid(sample))).toEqual([true, false, false, false]);
});

it.each([
  ['{\n  "excludes": []\n}', '2:3: unknown key "excludes"; the nearest valid one is "exclude"'],
  [
    '{"rules": {\n"leak_on_error": "off"}}',
    '2:1: unknown rule "leak_on_error"; the nearest valid one is "leak-on-error"',
  ],
  ['{"rules": {"leak": "warn"}}', '1:20: "leak": unknown severity "warn"; the nearest valid one is "warning"'],
  ['{"overrides": [{"path": ["a"], "rules": {}}]}', '1:17: unknown key "path"; the nearest valid one is "paths"'],
  ['{"overrides": [{"paths": ["a"]}]}', '1:16: "rules" is missing'],
  ['{"exclude": "a"}', '1:13: "exclude": expected a list, in [ ]'],
  [
    '{"checks": {"*": "exit"}}',
    '1:13: expected the name of a function or macro, with no parentheses, or a pattern such as "GPU_*_CHECK"',
  ],
  ['{"keeps": ["f()"]}', '1:12: "keeps": expected the name of a function or macro, with no parentheses'],
  ['{"keeps": ["f"], "borrows": ["f"]}', '1:30: "f" is in both "keeps" and "borrows"'],
  ['{"exclude": [], "exclude": []}', '1:17: "exclude" is given twice'],
  ['{"exclude": []\n"rules": {}}', "2:1: comma expected"],
  ['{"includePaths": ["c:\\dev"]}', "1:19: invalid escape; write paths with /"],
  ["[]", "1:1: expected an object, in { }"],
  [
    '{"new": 1, "version": 2}',
    "1:23: this configuration has version 2, and this release reads up to 1; upgrade cuda-hygiene",
  ],
])("names the place and cause of the mistake in %j", (text, expected) => {
  expect(mistakeIn(text)).toBe(`c.json:${expected}`);
});

it("survives any depth of nesting", () => {
  expect(mistakeIn("[".repeat(200_000))).toBe("c.json:1:1: it is nested too deeply");
});
