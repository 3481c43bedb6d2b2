import { definesMain, extentsOf, launchesIn, type Launch } from "../../../analysis/api/database";
import { isLaunchSizeName, isLeadingExtent, MAX_BLOCK_THREADS, MAX_GRID_HEIGHT } from "../../../analysis/api/models";
import { baseName, descendantsOf, type SyntaxNode } from "../../../analysis/api/syntax";
import { reading, spellsLaunch, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";
import { testsBefore } from "../tested";

/** A parameter that is an extent of the data, and that nothing compares with more than zero. */
function isUncapped(source: Source, { node }: Launch, extent: SyntaxNode | undefined): boolean {
  const local = source.local(source.definition(extent));
  if (local?.role !== "parameter" || local.declarator || source.changesOf(local).length > 0) return false;
  const names = [local.name, source.text(extent)];
  if (names.some(isLaunchSizeName) || !/int|size_t|long|unsigned/.test(baseName(local.type))) return false;
  const caps = (test: SyntaxNode): boolean =>
    source.words(test).some((word, at, words) => names.includes(word) && words[at + 2] !== "0");
  return !testsBefore(source, node.syntax).some(caps);
}

/** The number of rows of a tensor that is a parameter, or of elements of a container, which nothing has tested. */
function isUncappedCount(source: Source, { node }: Launch, extent: SyntaxNode): boolean {
  const count = source.definition(extent);
  const object = source.local(source.methodCall(count)?.object);
  if (object?.role !== "parameter" || !isLeadingExtent(source.words(count).slice(2).join(""))) return false;
  const texts = [source.text(count), source.text(source.bare(extent))];
  const caps = (test: SyntaxNode): boolean =>
    descendantsOf(test).some((part) => texts.includes(source.text(part)) && source.words(part.parent).at(-1) !== "0");
  return !testsBefore(source, node.syntax).some(caps);
}

function report(source: Source, launch: Launch): Report[] {
  const [grid = [], block = []] = [launch.grid, launch.block].map((part) => extentsOf(source, part));
  // Most grids of several dimensions have their large extent in x. One that leaves x at 1 has it elsewhere.
  const isLarge = (one: SyntaxNode): boolean =>
    isUncappedCount(source, launch, one) || (source.constant(grid[0]) === 1 && isUncapped(source, launch, one));
  const tall = grid.slice(1).find(isLarge);
  const extent =
    tall ?? block.slice(0, 1).find((one) => isUncapped(source, launch, one) || isUncappedCount(source, launch, one));
  if (!extent || definesMain(source.project, source.context.path)) return [];
  const [place, limit] = tall ? ["the grid's y or z", MAX_GRID_HEIGHT] : ["the block", MAX_BLOCK_THREADS];
  return [
    {
      span: launch.node.span,
      symbol: launch.name,
      cause: `${source.cfg.outline.name} ${source.text(extent)}`,
      message: `${source.quote(extent)} goes into ${place} with no cap, so the launch of ${launch.name} fails above ${limit}`,
      trace: [{ span: source.span(extent), message: "It is the caller's number" }],
    },
  ];
}

export const oversizedLaunch: Rule = {
  id: "oversized-launch",
  severity: "info",
  summary: "An extent of the data goes uncapped into a block, or into a grid's y or z.",
  isMildInTests: true,
  check: (code) =>
    code.in("cpp").cfgs(
      reading((source) => launchesIn(source).flatMap((launch) => report(source, launch))),
      spellsLaunch,
    ),
};
