/** Chooses as few try blocks as will catch every exception that loses an obligation. */
import { encloses } from "../../../analysis/api/syntax";
import { covers, isInBlock, outwardFrom, type Statement } from "../../edit/statements";
import { refuse, unlessRefused } from "../../refusal";
import { mayThrow, type Body } from "../body";
import type { Exit } from "../exits";
import type { Discharge, Obligation } from "../obligations/obligation";
import { isMovable } from "./movable";

export interface Hazard extends Exit {
  readonly obligation: Obligation;
}

export interface TryBlock {
  readonly first: Statement;
  readonly last: Statement;
  /** The latest obligation first. */
  readonly discharges: ReadonlyMap<Obligation, Discharge>;
}

/** Statements after the last that can throw which a block may take in, so that what it declares stays in scope. */
const MAX_EXTENSION = 12;
/** Nobody would take a fix with more, and each costs a search of all that follows it. */
const MAX_BLOCKS = 20;

function blockOver(body: Body, first: Statement, last: Statement, hazards: readonly Hazard[]): TryBlock {
  const range = { entry: first.entry, exit: last.exit };
  const inside = hazards.filter(({ node }) => covers(range, node));
  const caught = inside.filter(({ node }) => mayThrow(node));
  const obligations = [...new Set(caught.map(({ obligation }) => obligation))].sort(
    (one, other) => other.node.index - one.node.index,
  );
  const nodes = body.nodesOf(range).filter(mayThrow);
  const dischargesFirst = ({ obligation, statement, node }: Hazard): boolean =>
    obligations.includes(obligation) &&
    !mayThrow(node) &&
    (body.nodesOf(statement).some(mayThrow) || obligation.overwrites.includes(node));
  if (inside.some(dischargesFirst)) refuse("the handler would release it again");
  if (obligations.some(({ scope }) => scope === first.syntax || !encloses(scope, first.syntax)))
    refuse("its variable is declared inside");
  const position = { statement: first, side: "before" } as const;
  return {
    first,
    last,
    discharges: new Map(obligations.map((obligation) => [obligation, obligation.discharge({ position, nodes })])),
  };
}

/** The statements at which a block from `first` may end, if it is to take in `last` and nothing from `limit` on. */
function endsFor(body: Body, first: Statement, last: Statement, limit: number): Statement[] {
  const { siblings } = last;
  const from = siblings.indexOf(last);
  const declares = siblings
    .slice(siblings.indexOf(first), from + 1)
    .some(({ syntax }) => syntax.type === "declaration");
  const further = declares ? siblings.slice(from + 1, from + MAX_EXTENSION) : [];
  return [last, ...further.filter(({ entry }) => entry.index < limit)].filter((end) => isMovable(body, first, end));
}

function cover(body: Body, sites: readonly Statement[], depth: number, hazards: readonly Hazard[]): TryBlock[] {
  const outerOf = (site: Statement): Statement => outwardFrom(site).at(-1 - depth) ?? site;
  const outers = [...new Set(sites.map(outerOf))];
  const blocks: TryBlock[] = [];
  for (let at = 0; at < outers.length; at++) {
    const first = outers[at] as Statement;
    const upTo = (end: number): TryBlock | undefined => {
      for (const last of endsFor(body, first, outers[end] as Statement, outers[end + 1]?.entry.index ?? Infinity)) {
        const block = unlessRefused(() => blockOver(body, first, last, hazards));
        if (block) return block;
      }
      return undefined;
    };
    const inner = sites.filter((site) => outerOf(site) === first);
    // One statement in an `if` gets the try block to itself. A loop goes inside whole.
    const isBetterInside =
      inner.length === 1 &&
      inner[0] !== first &&
      isInBlock(inner[0] as Statement) &&
      !/^(?:for|while|do)_/.test(first.syntax.type);
    let end = outers.findLastIndex(({ siblings }) => siblings === first.siblings);
    let block: TryBlock | undefined;
    for (; end >= at + Number(isBetterInside) && !block; end--) block = upTo(end);
    if (block) at = end + 1;
    else if (inner.includes(first)) block = upTo(at) ?? refuse("no try block fits around it");
    blocks.push(...(block ? [block] : cover(body, inner, depth + 1, hazards)));
    if (blocks.length > MAX_BLOCKS) refuse("it would take too many try blocks");
  }
  return blocks;
}

/** `hazards` are all exits of the obligations, in the order of the text; the blocks cover those by exception. */
export function tryBlocksFor(body: Body, hazards: readonly Hazard[]): TryBlock[] {
  const sites = [...new Set(hazards.flatMap(({ kind, statement }) => (kind === "exception" ? statement : [])))];
  if (sites.length > 0 && body.layout.isC) refuse("C has no exceptions");
  if (sites.length > 0 && ["__device__", "constexpr"].some((word) => body.specifiers.words.has(word)))
    refuse("the function cannot hold a try block");
  return cover(
    body,
    sites.sort((one, other) => one.entry.index - other.entry.index),
    1,
    hazards,
  );
}
