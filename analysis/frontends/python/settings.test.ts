import { expect, test } from "vitest";
import { MemoryProject } from "../../../test/support/in-memory";
import { PYTHON_PRELUDE } from "../../../test/support/python";
import type { Settings } from "../../base/settings";

async function found(body: string, settings: Partial<Settings>): Promise<string[]> {
  const text = `${PYTHON_PRELUDE}import far\ndef work(pool):\n    ${body.replaceAll("\n", "\n    ")}\n`;
  const memory = await MemoryProject.open({ "app.py": text }, settings);
  return memory.findings().map(({ rule, symbol }) => `${rule} ${symbol}`);
}

const LENT = "buffer = check(driver.cuMemAlloc(1))\nfar.show(buffer)";

test.each([
  ["borrows", LENT, { borrows: ["far.show"] }, ["leak buffer"]],
  ["keeps", `${LENT}\ncheck(driver.cuCtxSynchronize())\ndriver.cuMemFree(buffer)`, { keeps: ["show"] }, []],
  [
    "checks",
    "event = far.surely(driver.cuEventCreate(0))\nfar.surely(driver.cuCtxSynchronize())\nreturn event",
    { checks: { surely: "throw" } },
    ["leak-on-error event"],
  ],
  [
    "resources",
    "block = pool.take(1)\ncheck(driver.cuCtxSynchronize())\npool.give(block)",
    {
      resources: [
        {
          name: "block",
          acquire: [{ function: "take", handle: "result" }],
          release: [{ function: "give", handle: 1 }],
        },
      ],
    },
    ["leak-on-error block"],
  ],
] as const)("the configuration's %s apply to Python", async (_, body, settings, expected) => {
  expect(await found(body, settings)).toEqual(expected);
  expect(await found(body, {})).not.toEqual(expected);
});
