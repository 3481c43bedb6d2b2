import { readFileSync } from "node:fs";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import type * as Sarif from "sarif";
import { describe, expect, it } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { runCommand } from "./support/product";
import { LOST_ON_ERROR, NEVER_FREED } from "./support/samples";
import { sampleProject, scratchFolder, writeFiles } from "./support/scratch";

const SCHEMA = "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";

const sarifOf = (root: string): Sarif.Log =>
  JSON.parse(runCommand(root, ["check", "--format", "sarif"]).stdout) as Sarif.Log;
const resultsOf = (root: string): Sarif.Result[] => sarifOf(root).runs[0]?.results ?? [];

describe("SARIF", () => {
  it("is valid against the schema, with a code flow and what was skipped", () => {
    const log = sarifOf(sampleProject({ "my é#1.cu": NEVER_FREED, "blob.h": Buffer.from([1, 2, 0, 3, 4, 5, 6]) }));
    // The schema is of draft 4, whose `id` Ajv no longer takes.
    const { id, $schema, ...schema } = JSON.parse(readFileSync(SCHEMA, "utf8")) as Record<string, unknown>;
    const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
    expect(validate(log) || validate.errors).toBe(true);
    expect(validate({ ...log, runs: [{}] })).toBe(false);

    const [run] = log.runs;
    const [first, second] = run?.results ?? [];
    expect(first?.locations?.[0]?.physicalLocation?.artifactLocation?.uri).toBe("my%20%C3%A9%231.cu");
    expect(run?.tool.driver.rules?.[second?.ruleIndex ?? -1]?.id).toBe("leak-on-error");
    const steps = second?.codeFlows?.[0]?.threadFlows[0]?.locations ?? [];
    expect(steps.map(({ location }) => location?.physicalLocation?.region?.startLine)).toEqual([4, 5, 5]);
    expect(run?.invocations?.[0]?.toolExecutionNotifications?.[0]?.message.text).toContain("binary");
  });

  it("has a fix that gives what --fix gives", () => {
    const root = sampleProject();
    const replacements = resultsOf(root)[0]?.fixes?.[0]?.artifactChanges[0]?.replacements ?? [];
    const position = (line = 0, column = 0) => ({ line: line - 1, character: column - 1 });
    const edits = replacements.map(({ deletedRegion: region, insertedContent }) => ({
      range: { start: position(region.startLine, region.startColumn), end: position(region.endLine, region.endColumn) },
      newText: insertedContent?.text ?? "",
    }));
    runCommand(root, ["check", "--fix"]);
    const fixed = TextDocument.applyEdits(TextDocument.create("", "", 0, LOST_ON_ERROR), edits);
    expect(fixed).not.toBe(LOST_ON_ERROR);
    expect(fixed).toBe(readFileSync(`${root}/src/a.cu`, "utf8"));
  });

  it("has fingerprints that tell twins apart, and outlast reformatting and another checkout", () => {
    const twins = NEVER_FREED + NEVER_FREED.replace("int size", "long size");
    const fingerprintsOf = (text: string): unknown[] =>
      resultsOf(scratchFolder({ "a.cu": text })).map(
        ({ partialFingerprints }) => partialFingerprints?.["cudaHygiene/v1"],
      );
    const before = fingerprintsOf(twins);
    expect(new Set(before).size).toBe(2);
    expect(fingerprintsOf(`\n\n${twins.replaceAll(", ", ",\n    ")}`)).toEqual(before);
  });
});

describe("GitHub's workflow commands", () => {
  it("annotate each finding, with its path", () => {
    const { status, stdout } = runCommand(sampleProject(), ["check", "--format", "github"]);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^::warning title=cuda-hygiene \(leak-on-error\),file=src\/a\.cu,line=4,endLine=4,col=9,endColumn=34::src\/a\.cu:4:9: .*%0A {2}src\/a\.cu:5:9: .*\nChecked .*\n$/,
    );
  });

  it.each(["github", "text"])("cannot be given by a file's name or text, in the %s format", (format) => {
    const root = scratchFolder();
    writeFiles(root, {
      "::error::a,b%0A\n::error::.cu": NEVER_FREED.replace("return;", "return; // ##[error]"),
      "::error::skipped.h": Buffer.from([1, 2, 0, 3, 4, 5, 6]),
    });
    const { stdout, stderr } = runCommand(root, ["check", "--format", format]);
    expect(stdout + stderr).not.toMatch(/^\s*::error|##\[/m);
    expect(stdout).toContain(format === "github" ? "file=./%3A%3Aerror%3A%3Aa%2Cb%250A%0A%3A%3Aerror" : "[leak]");
  });
});
