/** All that is wrong with some code, in words that stay the same when the code is moved or indented. */
import { lifetimesAtWorstIn, symbolOf, type Project } from "../../analysis/api/database";
import { withLambdas, type Cfg } from "../../analysis/api/ir";
import { Unreadable } from "../../analysis/api/syntax";
import type { Fix } from "../fix";
import { misdeclaredNames } from "./declarations";
import type { Part } from "./parts";

export interface Inspection {
  /** One entry for each fault, so two alike stand twice. */
  readonly faults: readonly string[];
  /** False if a function had too many paths to follow, so that a fault may have gone unseen. */
  readonly isComplete: boolean;
}

function cfgsIn(project: Project, { path, outline }: Part): Cfg[] {
  const frontEnd = project.frontEnd(path);
  // Where functions can be checked alone, a whole file is checked only for an edit that lies outside them.
  const whole = outline || frontEnd.separateFunctions(path).length > 0 ? [] : frontEnd.functions(path);
  const outlines = outline ? [outline] : whole.filter((one) => frontEnd.matters(one));
  return outlines.flatMap((one) => project.cfg(one) ?? []);
}

/** What the rules find in a part. */
export type Check = (project: Project, part: Part) => Findings;

export interface Findings extends Inspection {
  /** As they are planned, not yet verified. */
  fixesFor(fault: string): readonly Fix[];
}

export function inspect(project: Project, parts: readonly Part[], check: Check): Findings {
  const checked = parts.map((part) => check(project, part));
  const cfgs = parts.flatMap((part) => cfgsIn(project, part));
  const atWorst = cfgs.flatMap(withLambdas).map((cfg) => lifetimesAtWorstIn(project, cfg));
  // A use that stands in a handler is reached from many places, so they are not counted.
  const lateUses = new Set(
    atWorst
      .flatMap((lifetimes) => (lifetimes instanceof Unreadable ? [] : lifetimes.lateUses))
      .map(({ isRelease, value }) => `${isRelease ? "released" : "used"} late ${symbolOf(value)}`),
  );
  return {
    faults: [
      ...checked.flatMap(({ faults }) => faults),
      ...lateUses,
      ...cfgs.flatMap((cfg) => misdeclaredNames(project, cfg)).map((name) => `misdeclared ${name}`),
    ],
    fixesFor: (fault) => checked.flatMap((findings) => findings.fixesFor(fault)),
    isComplete: checked.every(({ isComplete }) => isComplete) && !atWorst.some((one) => one instanceof Unreadable),
  };
}
