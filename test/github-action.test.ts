import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import MarkdownIt from "markdown-it";
import { describe, expect, it } from "vitest";
import { runStep } from "./support/action";
import { runCommand } from "./support/product";
import { NEVER_FREED, neverFreed } from "./support/samples";
import { sampleProject } from "./support/scratch";

const leaks = (count: number): string => Array.from({ length: count }, (_, index) => neverFreed(`f${index}`)).join("");

describe("the job summary", () => {
  function summaryOf(root: string): string {
    runCommand(root, ["check", "--format", "github"], {
      GITHUB_STEP_SUMMARY: `${root}/summary`,
      GITHUB_SERVER_URL: "https://example.com",
      GITHUB_REPOSITORY: "owner/name",
      GITHUB_SHA: "abc",
      GITHUB_WORKSPACE: root,
    });
    return new MarkdownIt({ html: true, linkify: true }).render(readFileSync(`${root}/summary`, "utf8"));
  }

  it("lists every finding with a link, after what the step wrote before", () => {
    const page = summaryOf(sampleProject({ "my b.cu": leaks(12), summary: "# Before\n" }));
    expect(page).toMatch(/^<h1>Before<\/h1>/);
    expect(page.match(/<td>warning<\/td>/g)).toHaveLength(13);
    expect(page).toContain('<a href="https://example.com/owner/name/blob/abc/my%20b.cu#L3"><code>my b.cu:3</code></a>');
  });

  it("keeps a file's name as text", () => {
    const page = summaryOf(sampleProject({ "a\n\n# ![b](c) <img src=d> *e*|.cu": NEVER_FREED }));
    expect(page).toContain("# ![b](c) &lt;img src=d&gt; *e*|.cu:3");
    expect(page).not.toMatch(/<(?:img|em|h1)/);
  });

  it("stays within GitHub's limit, and counts what it leaves out", () => {
    const root = sampleProject({ "b.cu": leaks(30), summary: `${" ".repeat(2 ** 20 - 4000)}\n` });
    const page = summaryOf(root);
    expect(statSync(`${root}/summary`).size).toBeLessThan(2 ** 20);
    expect(page).toContain(`log has ${31 - (page.match(/<td>warning<\/td>/g)?.length ?? 0)} more findings`);
  });

  it("costs the run only a note if it cannot be written", () => {
    const root = sampleProject();
    expect(runCommand(root, ["check", "--format", "github"], { GITHUB_STEP_SUMMARY: `${root}/src` })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("the job summary was not written"),
    });
  });
});

describe("the action's check", () => {
  const runner = { GITHUB_ACTION_PATH: resolve(".") };

  it("annotates, writes the other reports, and then fails", () => {
    const root = sampleProject();
    const inputs = { "sarif-file": "out/a b.sarif", "html-file": "out/a.html" };
    expect(runStep("Check", root, inputs, runner)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::warning /),
    });
    expect(readFileSync(`${root}/out/a b.sarif`, "utf8")).toMatch(/"primaryLocationLineHash": "[\da-f]+:1"/);
    expect(readFileSync(`${root}/out/a.html`, "utf8")).toContain("src/a.cu:4:9");
  });

  it("passes on paths and options as they are written", () => {
    const root = sampleProject({
      "my $(dir)/b.cu": NEVER_FREED,
      "my $(dir)/c.cc": NEVER_FREED,
      "d.cc": "",
      "-e.cu": NEVER_FREED,
    });
    const { status, stdout } = runStep(
      "Check",
      root,
      { paths: "my $(dir)\n\n-e.cu\n", args: "--exit-zero\n--exclude *.cc" },
      runner,
    );
    expect(status).toBe(0);
    expect(stdout.match(/file=[^,]*/g)).toEqual(["file=-e.cu", "file=my $(dir)/b.cu"]);
  });
});
