/** The first analysis of a large file: what else the server can do meanwhile, and what a later run makes of it. */
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { setTimeout } from "node:timers/promises";
import { TextDocument } from "vscode-languageserver-textdocument";
import { isHeader } from "../analysis/index/files";
import { filesMentioningCuda, inScratchFolder, ratioRow, timed, type Row } from "./measure";
import { withServer, type Server } from "./server";

/** A macro around a call of the runtime. */
const CHECK = /\b[A-Z][A-Z_]{3,}\(cuda[A-Z]/;
const MILLISECONDS_BETWEEN_HOVERS = 1000;

function textOf(path: string): string {
  return readFileSync(path, "utf8");
}

/** The source files that check a CUDA call, the one with the most calls of macros first. */
function sourcesWithChecks(root: string): string[] {
  const weight = (path: string): number => textOf(path).match(/\b[A-Z][A-Z_]{3,}\(\w+\(/g)?.length ?? 0;
  const sources = filesMentioningCuda(root).filter((path) => !isHeader(path) && CHECK.test(textOf(path)));
  const weights = new Map(sources.map((path) => [path, weight(path)]));
  return sources.sort((one, other) => (weights.get(other) ?? 0) - (weights.get(one) ?? 0));
}

async function analyse(server: Server, path: string): Promise<void> {
  await (await server.open(path, textOf(path))).pull();
}

/** Hovers over a check in a file that is open already, again and again until the large one is analysed. */
async function hoverDuringAnalysis(root: string, large: string, small: string): Promise<Row> {
  return withServer(root, async (server) => {
    const text = textOf(small);
    const position = TextDocument.create(small, "", 0, text).positionAt(text.search(CHECK) + 1);
    const document = await server.open(small, text);
    await document.pull();
    if (!(await document.hover(position))) throw new Error(`The first check in ${small} has no hover`);
    const analysis = timed(() => analyse(server, large));
    const waits: number[] = [];
    do waits.push(await timed(() => document.hover(position)));
    while ((await Promise.race([analysis, setTimeout(MILLISECONDS_BETWEEN_HOVERS)])) === undefined);
    const work = `the slowest of ${waits.length} hovers / the first analysis of ${posix.basename(large)}`;
    return ratioRow(work, Math.max(...waits), await analysis, 0.1);
  });
}

/** Both times include the start of the server. */
function openInLaterRun(root: string, path: string): Promise<Row> {
  return inScratchFolder({}, async (cache) => {
    const isWritten = (): boolean =>
      readdirSync(cache, { recursive: true, encoding: "utf8" }).some((name) => name.endsWith(".gz"));
    const open = (): Promise<number> => {
      const start = performance.now();
      const work = async (server: Server): Promise<number> => {
        await analyse(server, path);
        const time = performance.now() - start;
        while (!isWritten()) await setTimeout(100);
        return time;
      };
      return withServer(root, work, cache);
    };
    const [cold, later] = [await open(), await open()];
    return ratioRow(`opening ${posix.basename(path)} in a later run / opening it cold`, later, cold, 0.2);
  });
}

export async function opening(root: string): Promise<Row[]> {
  const sources = sourcesWithChecks(root);
  const [large, small] = [sources[0], sources.at(-1)];
  if (large === undefined || small === undefined || large === small)
    throw new Error(`${root} lacks two source files that check CUDA calls`);
  return [await hoverDuringAnalysis(root, large, small), await openInLaterRun(root, large)];
}
