/** Generated code at two sizes. The time that an empty project takes is left out, as it would flatter the ratio. */
import { generateProgram } from "../test/proof/generate/cases";
import { scan } from "./scans";
import { inScratchFolder, medianOfThree, ratioRow, type Row } from "./measure";

type Sources = Readonly<Record<string, string>>;

function stage(n: number): string {
  return `  float* buffer${n};
  CHECK(cudaMalloc(&buffer${n}, size));
  for (int i = 0; i < rounds; i++) {
    if (i % ${n + 2} == 0) prepare(i);
    scale<<<1, 32>>>(buffer${n}, size);
  }
  CHECK(cudaGetLastError());
  CHECK(cudaFree(buffer${n}));
`;
}

function functionsOf(stages: number): Sources {
  const body = Array.from({ length: stages }, (_, n) => stage(n)).join("");
  const functions = Array.from({ length: 30 }, (_, n) => `void run${n}(int size, int rounds) {\n${body}}\n`);
  return { "a.cu": `#define CHECK(call) if ((call) != cudaSuccess) throw 1\n${functions.join("")}` };
}

export async function* scaling(): AsyncGenerator<Row> {
  const timeOf = (files: Sources): Promise<number> =>
    inScratchFolder(files, (folder) => medianOfThree(async () => (await scan(folder)).time));
  const idle = await timeOf({ "a.cu": "" });
  const compare = async (work: string, make: (size: number) => Sources, size: number): Promise<Row> =>
    ratioRow(work, (await timeOf(make(size * 10))) - idle, (await timeOf(make(size))) - idle, 12);
  yield await compare("2,000 files / 200 files", (count) => generateProgram(1, count).files, 200);
  yield await compare("functions of 800 lines / of 80 lines", functionsOf, 10);
}
