import { expect, it } from "vitest";
import { CancellationTokenSource, LSPErrorCodes } from "vscode-languageserver";
import { Interrupted } from "../../analysis/base/interrupted";
import { AnalysisQueue } from "./analysis-queue";

/** `send` stands for the main thread. Its message is handled in a later turn. */
function queueWithEditor(): { queue: AnalysisQueue; send: (handle: () => void) => void } {
  let [sent, handled] = [0, 0];
  const queue = new AnalysisQueue({ hasMail: () => sent > handled, handledCount: () => handled, announce: () => {} });
  const send = (handle: () => void): void => {
    sent++;
    setImmediate(() => (handled++, handle()));
  };
  return { queue, send };
}

it("answers a request that comes during a long check, and then goes on with the check", async () => {
  const { queue, send } = queueWithEditor();
  const events: string[] = [];
  const { token } = new CancellationTokenSource();
  await queue.inBackground("large", () => {
    if (events.push("check") === 1)
      send(() => void queue.answer("other", token, "hover or fix", () => events.push("hover")));
    if (queue.mustYield()) throw new Interrupted();
    events.push("done");
  });
  expect(events).toEqual(["check", "hover", "check", "done"]);
});

it("drops work that is cancelled while it runs", async () => {
  const { queue, send } = queueWithEditor();
  const source = new CancellationTokenSource();
  const answer = queue.answer("large", source.token, "first check", () => {
    send(() => source.cancel());
    if (queue.mustYield()) throw new Interrupted();
  });
  await expect(answer).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
});

it("lets no first check overtake what is quick", async () => {
  const { queue } = queueWithEditor();
  const { token } = new CancellationTokenSource();
  const order: string[] = [];
  const turns = ["background", "hover or fix", "code actions", "diagnostics", "first check"] as const;
  await Promise.all(turns.map((turn) => queue.answer("a", token, turn, () => order.push(turn))));
  expect(order).toEqual(["hover or fix", "diagnostics", "code actions", "first check", "background"]);
});
