import { flatMap } from "../base/collections";
import type { Cfg, Node } from "../ir/cfg";
import { isErrorTypeName, isFailureName, isLevelName, isStatusName } from "../models/naming";
import { baseName, isWrapper } from "../syntax/declarators";
import type { Ending } from "./checker";
import { truthOf } from "./constraints";
import { likelihoodOf, LIKELIHOODS } from "./likelihood";
import type { State } from "./state";
import { isStatusValue } from "./symbolic-values";
import type { TraceEvent } from "./trace";

/** A way out of the function, as a report tells it. */
export interface Exit extends Pick<Ending, "by" | "isError"> {
  /** From the acquisition or change to the exit. */
  readonly steps: readonly TraceEvent[];
}

/** Its last `return` gives null, and all the others a literal: those tell what went wrong. */
function endsWithNull({ nodes }: Cfg): boolean {
  const values = flatMap(nodes, ({ instruction }) => (instruction.kind === "return" ? (instruction.value ?? []) : []));
  const last = values.pop();
  return last?.kind === "constant" && values.length > 0 && values.every(({ kind }) => kind === "nonzero");
}

/** Whether a return tells the caller that something failed. */
export function isErrorExit(cfg: Cfg, state: State): boolean {
  const { returnType } = cfg;
  const { result } = state;
  const truth = result && truthOf(state, result);
  if (result?.kind === "named" && isFailureName(result.name) && !isLevelName(baseName(returnType))) return true;
  if (!result || truth === undefined) return state.hasFailed;
  if (result.kind === "named") return state.hasFailed;
  if (isStatusValue(result)) return truth;
  if (result.kind === "constant" && result.value < 0) return true;
  const name = baseName(returnType);
  if (returnType?.indirections === 1 && (isErrorTypeName(name) || (name === "char" && endsWithNull(cfg)))) return truth;
  if (isWrapper(returnType) || (returnType?.indirections ?? 0) > 0 || /^bool$|_ptr$/.test(name)) return !truth;
  if (name === "int" && result.kind !== "constant") return state.hasFailed || (truth && result.kind !== "nonzero");
  if (name === "int" && !truth) return state.hasFailed && state.trace?.before?.step.kind === "fails";
  return name === "int" || isStatusName(name) ? truth : state.hasFailed;
}

/** The last `return` that the function spells, or the call after it that ends the process. */
export function lastEnding({ nodes }: Cfg): Node | undefined {
  return nodes.findLast(
    ({ instruction }) => instruction.kind === "terminate" || (instruction.kind === "return" && instruction.isExplicit),
  );
}

/**
 * All ways out of a function, each with whether it tells of a failure. If every one seems to, the positive `int` at the
 * function's end is a count, or C's "true".
 */
export function judgeEndings(cfg: Cfg, endings: readonly Omit<Ending, "isError">[]): Ending[] {
  const judged = endings.map(({ state, by }) => ({ state, by, isError: by === "throw" || isErrorExit(cfg, state) }));
  if (judged.some(({ isError }) => !isError) || baseName(cfg.returnType) !== "int") return judged;
  const last = lastEnding(cfg)?.instruction;
  const usual = last?.kind === "return" && last.value?.kind === "constant" ? last.value.value : 0;
  const succeeds = ({ by, state: { result, hasFailed } }: Ending): boolean =>
    by === "return" && !hasFailed && result?.kind === "constant" && result.value === usual;
  return usual > 0 ? judged.map((ending) => ({ ...ending, isError: !succeeds(ending) })) : judged;
}

/** The likeliest first, then the shortest, then the earliest. A failure is no part of it if the same way is taken without. */
export function clearestFirst<Way extends Exit>(exits: readonly Way[]): Way[] {
  const ways = exits.map((exit) => {
    const way = exit.steps.filter(({ kind }) => kind !== "fails");
    return { exit, failures: exit.steps.length - way.length, way: way.map(({ node }) => node?.index).join() };
  });
  const unfailing = new Set(flatMap(ways, ({ failures, way }) => (failures === 0 ? way : [])));
  const ranked = ways.map(({ exit, failures, way }) => ({
    exit,
    causes: Math.max(1, failures) + Number(failures > 0 && exit.by === "throw" && unfailing.has(way)),
    likelihood: LIKELIHOODS.indexOf(likelihoodOf(exit)),
    position: exit.steps[0]?.span.start ?? 0,
  }));
  ranked.sort(
    (a, b) =>
      a.likelihood - b.likelihood ||
      a.causes - b.causes ||
      a.position - b.position ||
      a.exit.steps.length - b.exit.steps.length,
  );
  return ranked.map(({ exit }) => exit);
}
