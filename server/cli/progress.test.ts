import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Progress } from "./progress";

beforeEach(() => void vi.useFakeTimers().stubEnv("TERM", "xterm"));
afterEach(() => void vi.useRealTimers().unstubAllEnvs());

function written(isTTY: boolean, millisecondsPerFile: number): string {
  let text = "";
  const progress = new Progress(2, { isTTY, write: (part: string) => (text += part) });
  for (let file = 0; file < 2; file++) {
    vi.advanceTimersByTime(millisecondsPerFile);
    progress.advance();
  }
  progress.clear();
  return text;
}

it("counts the files of a long run on one line, and wipes it", () => {
  expect(written(true, 1000)).toBe("\rChecked 1 of 2 files\rChecked 2 of 2 files\r\x1b[K");
});

it("writes nothing for a short run, or into a log", () => {
  expect([written(true, 10), written(false, 1000)]).toEqual(["", ""]);
});
