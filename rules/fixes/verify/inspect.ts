/** All that is wrong with some code, in words that stay the same when the code is moved or indented. */
import type { Graph } from "../../../analysis/flow/graph";
import { withLambdas } from "../../../analysis/flow/search";
import { lifetimesAtWorstIn } from "../../../analysis/project/lifetimes";
import type { Project } from "../../../analysis/project/project";
import { Unreadable } from "../../../analysis/syntax/unreadable";
import { symbolOf } from "../../../analysis/walk/resources";
import { checkCppFile, checkFunction, checkPythonFile } from "../../check-part";
import type { Finding } from "../../finding";
import { withoutSuppressed } from "../../suppressions";
import { misdeclaredNames } from "./declarations";
import type { Part } from "./parts";

export interface Inspection {
  /** One entry for each fault, so two alike stand twice. */
  readonly faults: readonly string[];
  /** False if a function had too many paths to follow, so that a fault may have gone unseen. */
  readonly isComplete: boolean;
}

export function faultOf({ rule, symbol }: Finding): string {
  return `${rule} ${symbol}`;
}

function check(project: Project, { path, outline }: Part): { faults: string[]; isSkipped: boolean } {
  const text = project.files.text.get(path) ?? "";
  const checkFile = project.files.isPython(path) ? checkPythonFile : checkCppFile;
  const reports = outline ? [checkFunction(project, outline)] : checkFile({ project, path, text });
  const findings = withoutSuppressed(
    text,
    reports.flatMap((report) => report.findings),
  );
  // A loop's test, and a macro's argument, can put one call into the graph twice.
  const byPlace = new Map(findings.map((finding) => [`${finding.span.start} ${faultOf(finding)}`, faultOf(finding)]));
  const skipped = reports.flatMap((report) => (report.skipped ? `skipped ${report.skipped.name}` : []));
  return { faults: [...byPlace.values(), ...skipped], isSkipped: outline !== undefined && skipped.length > 0 };
}

function graphsIn(project: Project, { path, outline }: Part): Graph[] {
  const { files, python } = project;
  const inPython = files.isPython(path) ? [...python.module(path).functions.values()] : [];
  const outlines = outline ? [outline] : inPython.filter((definition) => python.matters(definition));
  return outlines.flatMap((one) => project.graph(one) ?? []);
}

export function inspect(project: Project, parts: readonly Part[]): Inspection {
  const checked = parts.map((part) => check(project, part));
  const graphs = parts.flatMap((part) => graphsIn(project, part));
  const atWorst = graphs.flatMap(withLambdas).map((graph) => lifetimesAtWorstIn(project, graph));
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
      ...graphs.flatMap((graph) => misdeclaredNames(project, graph)).map((name) => `misdeclared ${name}`),
    ],
    isComplete: !checked.some(({ isSkipped }) => isSkipped) && !atWorst.some((one) => one instanceof Unreadable),
  };
}
