// npm run fuzz:settings -- [SECONDS] [SEED]
// Damages the frozen samples at random. A reader may accept the result or name a mistake; anything else is a failure.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { applyEdits, modify } from "jsonc-parser";
import { formatBaseline, parseBaseline } from "../../server/baseline/format";
import { parseConfiguration } from "../../server/configuration/parse";
import { FileMistake } from "../../server/errors";
import { decode, encode } from "../../server/files/encoding";
import { Policy } from "../../server/policy";
import { Random } from "../proof/generate/random";

const HANG_MILLISECONDS = 5000;
const CONFIGURATION = readFileSync("test/frozen/configuration-1.jsonc", "utf8");
const BASELINE = readFileSync("test/frozen/baseline-1.jsonl", "utf8");
const PIECES = [
  ...'{}[]:,"\\\n\r\0\ufeff“-',
  "//",
  "/*",
  "null",
  "1e999",
  "\\ud800",
  '"__proto__"',
  "<<<<<<< ",
  "=======\n",
];
const PATTERN_PIECES = [..."*?[]!\\/-^#(){}+$|. aé", "**", "**/", "[z-a]", "*a"];
const PATHS = ["a.cu", "tools/x [1]/é.cu", `${"a/".repeat(20)}${"a".repeat(40)}.cu`];

function damage(random: Random, sample: string): string {
  let text = sample;
  for (let count = random.between(1, 4); count > 0; count--) {
    const start = random.between(0, text.length);
    const stretch = text.slice(start, start + random.between(0, 60));
    const inserted = random.pick([
      "",
      stretch + stretch,
      random.pick(PIECES),
      random.pick(PIECES).repeat(random.pick([2, 20_000])),
    ]);
    text = text.slice(0, start) + inserted + text.slice(start + random.pick([0, 1, stretch.length]));
  }
  return text;
}

/** Well-formed JSON, so that the damage reaches the patterns. */
function withOddPattern(random: Random): string {
  const pattern = Array.from({ length: random.between(1, 16) }, () => random.pick(PATTERN_PIECES)).join("");
  const place = random.pick([
    ["exclude", 0],
    ["overrides", 0, "paths", 0],
    ["includePaths", 0],
  ]);
  return applyEdits(CONFIGURATION, modify(CONFIGURATION, place, pattern, {}));
}

function readConfiguration(text: string): void {
  const policy = new Policy({ root: "/project", configuration: parseConfiguration("c", text), baseline: [] });
  assert.ok(policy.configuration.settings.includePaths.every((path) => path.startsWith("/")));
  for (const path of PATHS) {
    policy.configuration.whyExcluded(`/project/${path}`);
    policy.rulesFor(`/project/${path}`);
  }
}

function readBaseline(text: string): void {
  const written = formatBaseline(parseBaseline("b", text, { mergesConflicts: true }));
  assert.equal(formatBaseline(parseBaseline("b", written)), written);
}

function readBytes(text: string): void {
  const bytes = Buffer.from(text, "latin1");
  const file = decode(bytes);
  if (file) assert.deepEqual(encode(file.text, file.encoding), bytes);
}

function oddBytes(random: Random): string {
  const byte = (): string =>
    random.chance(0.5) ? random.pick([..."\\\r\n\0a\x82\xf0"]) : String.fromCharCode(random.between(0, 255));
  return (
    random.pick(["", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"]) +
    Array.from({ length: random.between(0, 12) }, byte).join("")
  );
}

const TARGETS: readonly [name: string, make: (random: Random) => string, read: (text: string) => void][] = [
  ["damaged configuration", (random) => damage(random, CONFIGURATION), readConfiguration],
  ["odd pattern", withOddPattern, readConfiguration],
  ["damaged baseline", (random) => damage(random, BASELINE), readBaseline],
  ["odd bytes", oddBytes, readBytes],
];

/** Only a script has a time limit that can stop a regular expression. */
function underTimeLimit(work: () => void): void {
  Object.assign(globalThis, { work });
  runInThisContext("work()", { timeout: HANG_MILLISECONDS });
}

const [seconds = 60, firstSeed = 0] = process.argv.slice(2).map(Number);
const tally = new Map<string, number>();
for (let seed = firstSeed, end = Date.now() + seconds * 1000; Date.now() < end; seed++) {
  for (const [name, make, read] of TARGETS) {
    const input = make(new Random(seed));
    let outcome = "accepted";
    try {
      underTimeLimit(() => read(input));
    } catch (error) {
      outcome = error instanceof FileMistake ? "refused" : "FAILED";
      if (outcome === "FAILED") {
        console.error(`${name}, seed ${seed}: ${String(error).slice(0, 300)}`);
        process.exitCode = 1;
      }
    }
    tally.set(`${name}: ${outcome}`, (tally.get(`${name}: ${outcome}`) ?? 0) + 1);
  }
}
for (const [outcome, count] of [...tally].sort()) console.log(`${outcome} ${count}`);
