import { pathToFileURL } from "node:url";
import { chromium, type Browser, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import which from "which";
import { runCommand } from "./support/product";
import { LOST_ON_ERROR, NEVER_FREED, neverFreed } from "./support/samples";
import { sampleProject, scratchFolder } from "./support/scratch";

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: which.sync("chromium"),
    args: ["--disable-gpu", "--disable-background-networking", "--disable-component-update"],
  });
});
afterAll(() => browser.close());

/** The test fails if the page loads anything, or logs an error, as it does for what its own policy blocks. */
async function openReport(root: string, javaScriptEnabled = true): Promise<Page> {
  runCommand(root, ["check", "--format", "html", "--output-file", "report.html"]);
  const page = await browser.newPage({ offline: true, javaScriptEnabled });
  const trouble: string[] = [];
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(pathToFileURL(`${root}/report.html`).href);
  return page;
}

const textsOf = (page: Page, selector: string): Promise<string[]> => page.locator(selector).allTextContents();

it("counts by rule and folder, and filters by both and by text", async () => {
  const page = await openReport(sampleProject({ "src/b.cu": NEVER_FREED, "lib/c.cu": neverFreed("other") }));
  const shown = async (): Promise<string[]> => (await textsOf(page, ".finding:visible .place")).sort();
  expect(await textsOf(page, "[name=by-rule] label")).toEqual(["leak2", "leak-on-error1"]);
  expect(await textsOf(page, "[name=by-folder] label")).toEqual(["src2", "lib1"]);

  await page.check("[name=rule][value=leak]");
  expect(await shown()).toEqual(["lib/c.cu:3:7", "src/b.cu:3:7"]);
  expect(await textsOf(page, "[name=by-folder] label")).toEqual(["src1", "lib1"]);
  await page.check("[name=folder][value=src]");
  expect(await shown()).toEqual(["src/b.cu:3:7"]);
  expect(await textsOf(page, "output")).toEqual(["1 of 3 findings"]);

  await page.getByText("Clear filters").click();
  await expect.poll(shown).toHaveLength(3);
  await page.getByRole("searchbox").fill("BUFFER a.cu");
  expect(await shown()).toEqual(["src/a.cu:4:9"]);
  await page.getByText("Collapse all").click();
  expect(await page.locator("mark:visible").count()).toBe(0);
});

it("shows the path in its code and the fix as a diff, without its script too", async () => {
  const page = await openReport(sampleProject({ "src/a.cu": LOST_ON_ERROR.replaceAll("\n", "\r\n") }), false);
  expect(await textsOf(page, "mark:visible")).toEqual([
    "cudaMalloc(&buffer, size)",
    expect.stringContaining("cudaMemset"),
  ]);
  expect(await textsOf(page, ".step b")).toEqual(["1", "2", "3"]);
  expect(await textsOf(page, ".added:visible")).toContain("+#include <memory>");
  expect(await textsOf(page, ".kept:visible")).toContain("4   CHECK(cudaMalloc(&buffer, size));");
});

it("keeps source text and file names as text", async () => {
  const text = `</td></table></script><img src=x><!-- &amp; "'`;
  const folder = `<img src=y>" hidden="`;
  const page = await openReport(
    scratchFolder({ [`${folder}/a.cu`]: NEVER_FREED.replace("return;", `return; // ${text}`) }),
  );
  expect(await page.locator("img").count()).toBe(0);
  expect(await textsOf(page, "td")).toContainEqual(expect.stringContaining(text));
  await page.getByLabel(folder).check();
  expect(await textsOf(page, ".finding:visible .place")).toEqual([`${folder}/a.cu:3:7`]);
});

it("says that nothing was found, and what was skipped", async () => {
  const page = await openReport(scratchFolder({ "a.cu": "", "blob.h": Buffer.from([1, 2, 0, 3, 4, 5, 6]) }));
  expect(await page.textContent("header")).toMatch(/no findings[^]*blob\.h: skipped: binary/);
});
