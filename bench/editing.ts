/** Typing in a large file, and the start of the server. */
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { Range } from "vscode-languageserver-protocol";
import { Dependencies } from "../analysis/base/memo";
import { FileStore } from "../analysis/index/file-store";
import { Files, isHeader } from "../analysis/index/files";
import { ProjectFiles } from "../server/files/project-files";
import { Random } from "../test/proof/generate/random";
import {
  filesMentioningCuda,
  inScratchFolder,
  medianOfThree,
  percentile,
  plainParser,
  ratioRow,
  timed,
  type Row,
} from "./measure";
import { withServer, type OpenDocument, type Server } from "./server";

const USUAL_LINES = 5000;
/** With fewer, the keys typed in one function would be the whole slowest twentieth. */
const TIMED_EDITS = 1500;
/** The collector takes about this many to settle on the size of its heap. */
const WARM_UP_EDITS = 2000;
const EDITS_PER_SAMPLE = 50;

async function opened(server: Server, path: string, text: string): Promise<OpenDocument> {
  const document = await server.open(path, text);
  await document.pull();
  return document;
}

/** Types a statement after random statements, key by key, and takes it out again. Gives the time of each edit. */
async function type(document: OpenDocument, text: string, count: number, random: Random): Promise<number[]> {
  const lines = text.split(/\r\n?|\n/);
  const places = lines.flatMap((line, at) => (/^\s+\w.*\);$/.test(line) ? at : []));
  const times: number[] = [];
  while (times.length < count) {
    const line = random.pick(places);
    const start = lines[line]?.length ?? 0;
    const statement = ` int n${random.between(0, 999)} = f(0);`;
    const edit = async (from: number, to: number, typed: string): Promise<void> => {
      times.push(await timed(() => document.edit(Range.create(line, start + from, line, start + to), typed)));
    };
    for (const [at, key] of [...statement].entries()) await edit(at, at, key);
    await edit(0, statement.length, "");
  }
  return times;
}

function fileNearest(root: string, lines: number): string {
  const distances = filesMentioningCuda(root)
    .filter((path) => !isHeader(path))
    .map((path) => ({ path, distance: Math.abs(readFileSync(path, "utf8").split("\n").length - lines) }));
  const [nearest] = distances.sort((one, other) => one.distance - other.distance);
  if (!nearest) throw new Error(`No source file in ${root} mentions CUDA`);
  return nearest.path;
}

export async function* typing(root: string): AsyncGenerator<Row> {
  const path = fileNearest(root, USUAL_LINES);
  const text = readFileSync(path, "utf8");
  const parse = await plainParser();
  parse(text);
  const [times, parses, random] = [[] as number[], [] as number[], new Random(1)];
  // In turns, so that a machine whose speed drifts slows both sides alike.
  await withServer(root, async (server) => {
    const document = await opened(server, path, text);
    while (times.length < TIMED_EDITS) {
      times.push(...(await type(document, text, TIMED_EDITS / 20, random)));
      parses.push(await timed(() => parse(text)));
    }
  });
  const parsing = percentile(parses, 0.5);
  const file = `${posix.basename(path)} (${text.split("\n").length} lines)`;
  yield ratioRow(`edit, 95th percentile / one parse of ${file}`, percentile(times, 0.95), parsing, 1);
  yield ratioRow("edit, median / the same", percentile(times, 0.5), parsing, 1);
}

export async function* memoryWhileTyping(root: string): AsyncGenerator<Row> {
  const path = fileNearest(root, USUAL_LINES);
  const text = readFileSync(path, "utf8");
  const random = new Random(1);
  const [early = NaN, late = NaN] = await withServer(root, async (server) => {
    const document = await opened(server, path, text);
    const peakOver = async (edits: number): Promise<number> => {
      let peak = 0;
      for (let done = 0; done < edits; peak = Math.max(peak, server.residentMib()))
        done += (await type(document, text, EDITS_PER_SAMPLE, random)).length;
      return peak;
    };
    return [await peakOver(WARM_UP_EDITS), await peakOver(5000)];
  });
  const figures = `${late.toFixed(0)} MiB / ${early.toFixed(0)} MiB`;
  const result = `${(late / early).toFixed(2)} (goal: at most 1.1)`;
  yield { work: "peak memory in 5,000 more edits / in the first 2,000", figures, result, isMet: late / early <= 1.1 };
}

/** For the source file of middling size among those that call the runtime or the driver. */
export async function* start(root: string): AsyncGenerator<Row> {
  const reader = new ProjectFiles(root);
  const textOf = (path: string): string => reader.read(path) ?? "";
  const sources = filesMentioningCuda(root).filter(
    (path) => !isHeader(path) && /\bcu(?:da)?[A-Z]\w+\(/.test(textOf(path)),
  );
  const path = sources.sort((one, other) => textOf(one).length - textOf(other).length)[sources.length >> 1];
  if (path === undefined) throw new Error(`No source file in ${root} calls CUDA`);
  const included = [...new Files(reader, new Dependencies(), root, [], new FileStore(reader)).included.get(path)];
  const name = posix.relative(root, path);
  const firstDiagnostics = (folder: string): Promise<number> =>
    medianOfThree(() =>
      timed(() => withServer(folder, (server) => opened(server, posix.join(folder, name), textOf(path)))),
    );
  const alone = Object.fromEntries(
    included.filter((file) => file.startsWith(root)).map((file) => [posix.relative(root, file), textOf(file)]),
  );
  const work = `start on ${posix.basename(path)} / with only its ${included.length - 1} includes`;
  yield ratioRow(work, await firstDiagnostics(root), await inScratchFolder(alone, firstDiagnostics), 2);
}
