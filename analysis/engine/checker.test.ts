/** The checker that docs/extending.md builds. */
import { expect, test } from "vitest";
import { MemoryProject } from "../../test/support/in-memory";
import type { Node } from "../ir/cfg";
import { argumentOf } from "./call-site";
import type { Checker } from "./checker";
import { execute } from "./executor";
import { ValueTable, type ValueEntry } from "./state-table";
import { createContext } from "./summarize";

const RECORDED = new ValueTable<ValueEntry>();

const unrecordedWaits: Checker<Node> = {
  name: "unrecorded waits",
  postCall(state, site) {
    const { callee } = site.call;
    if (callee.kind !== "api") return;
    const handle = argumentOf(site, callee.api.roles?.event);
    if (callee.api.action === "record") state.put(RECORDED, { handle });
    if (callee.api.waitsFor === "event" && state.owned(handle) && !state.entries(RECORDED).has(handle.key))
      site.context.report(unrecordedWaits, site.node);
  },
};

test.each([
  ["cudaEventSynchronize(done);", 1],
  ["cudaEvent_t same = done; cudaEventRecord(same); cudaEventSynchronize(done);", 0],
  ["if (isTimed) cudaEventRecord(done); if (isTimed) cudaEventSynchronize(done);", 0],
])("a new checker follows the paths of %s", async (statements, count) => {
  const source = `void run(bool isTimed) { cudaEvent_t done; cudaEventCreate(&done); ${statements} }`;
  const memory = await MemoryProject.open({ "a.cu": source });
  const { files, summaryProvider } = memory.project;
  const provider = { ...summaryProvider, checkers: [...summaryProvider.checkers, unrecordedWaits] };
  const contexts = files
    .functionsNamed(memory.path("a.cu"), "run")
    .map((outline) => createContext(memory.project.readableCfg(outline), provider, {}));
  for (const context of contexts) execute(context);
  expect(contexts.flatMap((context) => context.reportsOf(unrecordedWaits))).toHaveLength(count);
});
