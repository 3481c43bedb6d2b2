/** No fix is offered on trust: the code is checked again with the fix in it. */
import type { Project } from "../../analysis/api/database";
import { groupBy, type Span } from "../../analysis/api/syntax";
import { applyEdits } from "../edit/apply-edits";
import type { Edit, Fix } from "../fix";
import { formatEdits } from "../format/format";
import { editsBetween } from "./edits-between";
import { inspect, type Check, type Inspection } from "./inspect";
import { splitsMacroArgument } from "./macro-arguments";
import { partsAfter, partsTouched } from "./parts";
import { reindentsTooMuch } from "./reindenting";
import { addsSyntaxError } from "./syntax-errors";

/** The finding that some fixes are for. */
export interface Target {
  readonly project: Project;
  readonly span: Span;
  /** As `check` words it. */
  readonly fault: string;
  readonly symbol: string;
  readonly check: Check;
}

interface Comparison {
  readonly before: Inspection;
  readonly after: Inspection;
  /** For a fault that has come up: the edits together with the first fix of that fault. */
  readonly completed?: Pick<Fix, "edits" | "safety"> & { readonly fault: string };
}

/** It changes nothing that the analysis knows, and would have it read every function of the file again. */
const STANDARD_INCLUDE = /^\s*#include <[a-z_]+>\s*$/;

/** The findings of one function can share their edits. Null for edits that break the code. */
const comparisons = new WeakMap<readonly Edit[], Comparison | null>();

function compare({ project, span, check }: Target, all: readonly Edit[]): Comparison | null {
  const includes = all.filter(({ start, end, text }) => start === end && STANDARD_INCLUDE.test(text));
  const edits = groupBy(
    all.filter((edit) => !includes.includes(edit)),
    ({ path }) => path,
  );
  const parts = partsTouched(project, [span, ...[...edits.values()].flat()]);
  const texts = new Map<string, string>();
  for (const [path, ofFile] of edits) {
    const text = project.files.text.get(path);
    if (text === undefined || splitsMacroArgument(project, path, ofFile)) return null;
    texts.set(path, applyEdits(text, ofFile));
  }
  const before = inspect(project, parts, check);
  return project.withTexts(texts, (patched) => {
    const moved = partsAfter(patched, parts, edits);
    if (!moved || addsSyntaxError({ project, parts }, { project: patched, parts: moved })) return null;
    const found = inspect(patched, moved, check);
    const after = { faults: found.faults, isComplete: found.isComplete };
    const [fault, ...others] = addedFaults(before, after);
    const [first] = fault !== undefined && others.length === 0 ? found.fixesFor(fault) : [];
    const next = first?.joint ? first.joint.alone() : first;
    if (fault === undefined || !next) return { before, after };
    const together = [...new Set([...texts.keys(), ...next.edits.map(({ path }) => path)])].flatMap((path) => {
      const ofFile = next.edits.filter((edit) => edit.path === path);
      const text = applyEdits(patched.files.text.get(path) ?? "", ofFile);
      return editsBetween(path, project.files.text.get(path) ?? "", text);
    });
    const safety = reindentsTooMuch(patched, next.edits) ? "unsafe" : next.safety;
    return { before, after, completed: { fault, edits: [...includes, ...together], safety } };
  });
}

function count(faults: readonly string[], fault: string): number {
  return faults.filter((other) => other === fault).length;
}

function addedFaults(before: Inspection, after: Inspection): string[] {
  return [...new Set(after.faults)].filter((fault) => count(after.faults, fault) > count(before.faults, fault));
}

function verifyEdits(target: Target, fix: Fix, mayComplete = true): Fix | undefined {
  if (!comparisons.has(fix.edits)) comparisons.set(fix.edits, compare(target, fix.edits));
  const comparison = comparisons.get(fix.edits);
  if (!comparison) return undefined;
  const { before, after, completed } = comparison;
  if (count(after.faults, target.fault) >= count(before.faults, target.fault)) return undefined;
  if (addedFaults(before, after).length > 0) {
    // An acquisition has one finding at a time. A member that is never released may also be lost by its constructor.
    if (!mayComplete || !completed?.fault.endsWith(` ${target.symbol}`)) return undefined;
    const safety = fix.safety === "safe" ? completed.safety : "unsafe";
    return verifyEdits(target, { ...fix, edits: completed.edits, safety }, false);
  }
  const isSafe = fix.safety === "safe" && after.isComplete && !reindentsTooMuch(target.project, fix.edits);
  // A planner's own fields would keep its graphs alive.
  const { title, joint } = fix;
  return {
    title,
    safety: isSafe ? "safe" : "unsafe",
    edits: formatEdits(target.project, fix.edits),
    ...(joint && { joint }),
  };
}

/** What may be offered for a fix: itself, or in place of a joint fix that falls short, the one for this finding alone. */
function verify(target: Target, fix: Fix): Fix[] {
  const { joint } = fix;
  const verified = verifyEdits(target, fix);
  if (!joint) return verified ? [verified] : [];
  let own: readonly Fix[] | undefined;
  const verifyOwn = (): readonly Fix[] =>
    (own ??= [joint.alone()].flatMap((one) => (one && verifyEdits(target, one)) ?? []));
  if (!verified) return [...verifyOwn()];
  const safeOnes = verified.safety === fix.safety ? [] : verifyOwn().filter(({ safety }) => safety === "safe");
  const alone = (): Fix | undefined => (safeOnes.length > 0 ? undefined : verifyOwn()[0]);
  return [...safeOnes, { ...verified, joint: { ...joint, alone } }];
}

/** Leaves out each fix after which the finding stays, or a new fault appears. Those that prove unsafe go last. */
export function* verifyFixes(target: Target, planned: readonly Fix[]): Generator<Fix> {
  const demoted: Fix[] = [];
  for (const fix of planned) {
    for (const verified of verify(target, fix)) {
      if (verified.safety === fix.safety) yield verified;
      else demoted.push(verified);
    }
  }
  yield* demoted;
}
