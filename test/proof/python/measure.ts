/** Prints the Python figures of docs/measurements.md: `npx tsx test/proof/python/measure.ts --count 500 --seed 1001 [--show]`. */
import { parseArgs } from "node:util";
import { randomPython } from "./generate";
import { judge, type Verdict } from "./judge";

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "100" },
    seed: { type: "string", default: "1" },
    show: { type: "boolean" },
  },
});

async function measure(): Promise<void> {
  const seeds = Array.from({ length: Number(values.count) }, (_, at) => Number(values.seed) + at);
  for (const unsafe of [false, true]) {
    const verdicts = await judge(seeds.map(randomPython), unsafe);
    const total = (count: (verdict: Verdict) => number): number => verdicts.reduce((sum, one) => sum + count(one), 0);
    const [before, after] = [total((one) => one.lostBefore), total((one) => one.lostAfter)];
    console.log(
      `${unsafe ? "all" : "safe"} fixes: ${before - after} of ${before} losses removed, ${total((one) => Number(one.harms.length > 0))} functions harmed`,
    );
    if (!unsafe) continue;
    console.log(
      `${total((one) => one.findings.length)} findings, ${total((one) => one.unconfirmed.length)} not borne out by a run`,
    );
    verdicts.forEach(({ harms, unconfirmed, lostAfter }, at) => {
      const notes = [
        ...harms.slice(0, 1),
        ...unconfirmed.map(({ line, message }) => `line ${line}: ${message}`),
        ...(lostAfter ? [`${lostAfter} left`] : []),
      ];
      if (values.show && notes.length > 0) console.log(`seed ${seeds[at]}: ${notes.join("; ")}`);
    });
  }
}

void measure();
