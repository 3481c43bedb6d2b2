import { expect, it } from "vitest";
import { sharedParsers } from "../../test/support/in-memory";
import { scratchFolder } from "../../test/support/scratch";
import { ResultCache } from "../cache/result-cache";
import { packedIn } from "../cache/summaries";
import { ProjectFiles } from "../files/project-files";
import { Policy } from "../policy";
import { projectDataOf } from "./job";
import { openWorkspace } from "./open-workspace";
import { listenForSummaries, openSummaryChannel } from "./summary-channel";

const caller = (name: string): string => `void ${name}() { void* block = take(); settle(); cudaFree(block); }`;

it("a worker that is sent another's summaries makes none of its own, and finds the same", async () => {
  const root = scratchFolder({
    "pool.cu": `void* take() { void* block; cudaMalloc(&block, 8); return block; }
                void settle() { if (cudaDeviceSynchronize()) throw 1; }`,
    "first.cu": caller("first"),
    "second.cu": caller("second"),
  });
  const [files, policy, parsers] = [new ProjectFiles(root), Policy.load(root), await sharedParsers()];
  const project = projectDataOf({ root, files, policy }, new ResultCache(files, policy, undefined, []));
  const newWorker = (channel?: string) => {
    const workspace = openWorkspace(project, parsers, { isFinal: true });
    workspace.useSummaries([], channel === undefined ? undefined : listenForSummaries(channel));
    return workspace;
  };
  const alone = newWorker().checkForScan(`${root}/second.cu`, true);
  expect(alone.result).toMatchObject({ findings: [{ rule: "leak-on-error" }] });
  expect([...alone.summaries]).not.toEqual([]);

  const channel = openSummaryChannel();
  const listener = newWorker(channel.name);
  channel.postMessage(packedIn(newWorker().checkForScan(`${root}/first.cu`, false).summaries));
  channel.close();
  const helped = listener.checkForScan(`${root}/second.cu`, true);
  expect(helped.result).toEqual(alone.result);
  expect([...helped.summaries]).toEqual([]);
});
