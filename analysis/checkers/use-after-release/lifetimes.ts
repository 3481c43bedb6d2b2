/** The search for late uses keeps more states apart than any other, so it has an execution of its own where it is needed. */
import { flatMap } from "../../base/collections";
import { tooManyPaths } from "../../base/unreadable";
import { truthOf } from "../../engine/constraints";
import type { Context, ExecutionOptions, SummaryProvider } from "../../engine/context";
import { execute } from "../../engine/executor";
import { isErrorExit } from "../../engine/exits";
import { createContext } from "../../engine/summarize";
import { initial, variableLocation } from "../../engine/symbolic-values";
import type { Cfg, Node } from "../../ir/cfg";
import { apiOf, isCall, type CallNode } from "../../ir/search";
import { isHostLibrary, type ApiFunction } from "../../models/lookup";
import type { FunctionOutline } from "../../syntax/outline-types";
import { callsCuda } from "../calls";
import { sureReleases, type Callees, type SureRelease } from "./callees";
import { UseAfterRelease, type LateUse, type Mismatch } from "./checker";
import { mayBeMismatched, mayBeUsedLater } from "./prefilter";

export interface Lifetimes {
  readonly lateUses: readonly LateUse[];
  readonly mismatches: readonly Mismatch[];
  /** The parameters that every successful path releases. */
  readonly releases: readonly SureRelease[];
}

const NOTHING: Lifetimes = { lateUses: [], mismatches: [], releases: [] };
/** A long callee is taken to return and to change all that it can reach, which costs far less than reading it. */
function ofShortCallees(summaryProvider: SummaryProvider): SummaryProvider {
  const isShort = (outline: FunctionOutline): boolean => summaryProvider.extent(outline) !== "long";
  return {
    ...summaryProvider,
    summary: (outline) => (isShort(outline) ? summaryProvider.summary(outline) : undefined),
  };
}

/**
 * `forSummary` keeps what is known of the parameters to the end, as `releases` needs. Otherwise it throws `Unreadable`
 * if the function has too many paths.
 */
export function followLifetimes(
  cfg: Cfg,
  summaryProvider: SummaryProvider,
  callees: Callees,
  forSummary = false,
): Lifetimes {
  const mayAcquire = ({ instruction: { callee } }: CallNode): boolean =>
    callee.kind === "project" && callee.candidates.some((outline) => summaryProvider.hints(outline).opens);
  let usesCuda: boolean | undefined;
  const followsHost = (): boolean => (usesCuda ??= callsCuda(cfg) || cfg.nodes.filter(isCall).some(mayAcquire));
  const sites = flatMap(cfg.nodes.filter(isCall), (node) =>
    sureReleases(node, callees)
      // Host memory matters only in functions that use CUDA.
      .filter(({ api }) => forSummary || !isHostLibrary(api.library) || followsHost())
      .map(({ argument }) => ({ node, value: node.instruction.arguments[argument] })),
  );
  const needsResources =
    !summaryProvider.prefilters ||
    cfg.nodes.some((node) => apiOf(node)?.endsDeviceChosenBy) ||
    sites.some((site) => mayBeMismatched(cfg, site));
  const followed = sites
    .filter((site) => forSummary || !summaryProvider.prefilters || mayBeUsedLater(cfg, site))
    .map(({ node }) => node);
  if (!needsResources && followed.length === 0) return NOTHING;
  // Following no acquisition keeps the states few.
  const focus = needsResources ? undefined : cfg.nodes[0];
  const attempt = (precision?: Context["precision"]): Lifetimes | undefined =>
    executeForLifetimes(cfg, summaryProvider, callees, new Set(followed), { forSummary, focus, precision });
  // A callee that takes too long is unresolved, and is reported where it is checked for its own sake.
  const found = attempt() ?? (forSummary ? NOTHING : attempt("reduced"));
  if (!found) throw tooManyPaths();
  return found;
}

/** Undefined if that takes too long. */
function executeForLifetimes(
  cfg: Cfg,
  summaryProvider: SummaryProvider,
  callees: Callees,
  followed: ReadonlySet<Node>,
  options: ExecutionOptions,
): Lifetimes | undefined {
  const watcher = new UseAfterRelease(cfg, callees, followed);
  const { endings, isOutOfBudget } = execute(
    createContext(cfg, ofShortCallees(summaryProvider), { ...options, watcher }),
  );
  if (isOutOfBudget) return undefined;
  const releasers = new Map<number, ApiFunction>();
  const spared = new Set<number>();
  for (const { state, by } of endings) {
    if (by === "throw" || isErrorExit(cfg, state)) continue;
    cfg.parameters.forEach((parameter, at) => {
      const symbolic = initial(variableLocation(parameter));
      const endedAt = watcher.endOf(state, symbolic);
      const api = endedAt && sureReleases(endedAt, callees)[0]?.api;
      if (api) releasers.set(at, api);
      else if (truthOf(state, symbolic) !== false) spared.add(at);
    });
  }
  return {
    lateUses: [...watcher.lateUses.values()],
    mismatches: watcher.mismatches,
    releases: flatMap([...releasers], ([argument, api]) => (spared.has(argument) ? [] : { argument, api })),
  };
}
