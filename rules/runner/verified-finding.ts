import type { Project } from "../../analysis/api/database";
import { Interrupted } from "../../analysis/api/syntax";
import type { Fix } from "../../fixes/fix";
import type { Findings } from "../../fixes/verify/inspect";
import type { Part } from "../../fixes/verify/parts";
import { verifyFixes } from "../../fixes/verify/verify";
import { withoutSuppressed } from "../common/suppressions";
import type { Finding } from "../finding";
import { checkFunction, checkParts } from "./check-part";

function faultOf({ rule, symbol }: Finding): string {
  return `${rule} ${symbol}`;
}

function check(project: Project, { path, outline }: Part): Findings {
  const text = project.files.text.get(path) ?? "";
  const reports = outline ? [checkFunction(project, outline)] : checkParts({ project, path, text });
  const findings = withoutSuppressed(
    project.frontEnd(path).language,
    text,
    reports.flatMap((report) => report.findings),
  );
  // A loop's test, and a macro's argument, can put one call into the graph twice.
  const byPlace = new Map(findings.map((finding) => [`${finding.span.start} ${faultOf(finding)}`, faultOf(finding)]));
  const skipped = reports.flatMap((report) => (report.skipped ? `skipped ${report.skipped.name}` : []));
  const fixesFor = (fault: string): readonly Fix[] =>
    findings.find((finding) => faultOf(finding) === fault)?.fixes ?? [];
  return {
    faults: [...byPlace.values(), ...skipped],
    fixesFor,
    isComplete: outline === undefined || skipped.length === 0,
  };
}

export function verifyFor(project: Project, finding: Finding, planned: readonly Fix[]): Iterable<Fix> {
  return verifyFixes({ project, span: finding.span, fault: faultOf(finding), symbol: finding.symbol, check }, planned);
}

/** The finding with only those of its fixes that pass. They too are verified when they are first read. */
export function withVerifiedFixes(project: Project, text: string, finding: Finding): Finding {
  const { rule, severity, impact, span, symbol, message, trace } = finding;
  let known: { readonly planned: readonly Fix[]; readonly fixes: readonly Fix[] } | undefined;
  let verifyError: string | undefined;
  function* eachFix(onlySafe = false): Generator<Fix> {
    const planned = finding.fixes;
    if (planned === known?.planned || project.files.text.get(span.path) !== text) return yield* known?.fixes ?? [];
    // Where a joint fix is unsafe, the one for this finding alone may not be.
    const wanted = planned.filter(({ safety, joint }) => !onlySafe || safety === "safe" || joint);
    const fixes: Fix[] = [];
    try {
      for (const fix of verifyFor(project, finding, wanted)) {
        fixes.push(fix);
        yield fix;
      }
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      verifyError = error instanceof Error ? error.message : String(error);
    }
    if (wanted.length === planned.length) known = { planned, fixes };
  }
  return {
    ...{ rule, severity, impact, span, symbol, message, trace, eachFix },
    get fixes(): readonly Fix[] {
      return [...eachFix()];
    },
    get fixError(): string | undefined {
      return finding.fixError ?? verifyError;
    },
  };
}
