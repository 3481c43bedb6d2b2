/** Fixes some files together. Files whose fixes have nothing to do with each other can go to different workers. */
import type { Finding } from "../../rules/finding";
import { detachFinding, type ReportedFinding } from "../file-result";
import { whyNotWritable } from "../files/disk";
import type { Workspace } from "../workspace";
import { planFixes, type FixPlan } from "./plan";

/** What holds for all the groups of a run. It is plain data. */
export interface FixTerms {
  readonly unsafe: boolean;
  /** The files that the run reports on, which may be edited even if the configuration excludes them. */
  readonly reported: ReadonlySet<string>;
  /** The files will be written, not only shown as a patch. */
  readonly writes: boolean;
  /** Source from standard input, which alone may be edited. */
  readonly pipedPath: string | undefined;
  /** Further files to which the fixes must add no finding. */
  readonly watched: readonly string[];
}

/** Gives, of the findings of a round of fixing, those that the user wants, each with the chosen fix alone. */
export type Selection = (findings: readonly Finding[], round: number) => Finding[];

export function findingsToFix(workspace: Workspace, paths: readonly string[]): Finding[] {
  return paths.flatMap((path) => workspace.findings(path)).filter((finding) => workspace.policy.isFixedInBulk(finding));
}

/** The plan holds nothing of the analysis. */
export function planGroup(
  workspace: Workspace,
  paths: readonly string[],
  terms: FixTerms,
  select?: Selection,
): FixPlan {
  const { unsafe, reported, writes, pipedPath } = terms;
  const whyNotEditable = (path: string): string | undefined => {
    if (pipedPath !== undefined) return path === pipedPath ? undefined : "only standard input is fixed";
    const exclusion = reported.has(path) ? undefined : workspace.policy.configuration.whyExcluded(path);
    return exclusion ?? (writes ? whyNotWritable(path) : undefined);
  };
  const findings = (round: number): Finding[] => {
    const wanted = findingsToFix(workspace, paths);
    return select?.(wanted, round) ?? wanted;
  };
  const watched = (): Finding[] =>
    [...new Set([...paths, ...terms.watched])].flatMap((path) => workspace.findings(path));
  const plan = planFixes(workspace, { findings, watched, unsafe, whyNotEditable });
  const fixed = plan.fixed.map(({ finding, fix }) => ({
    finding: detachFinding(finding as ReportedFinding, undefined),
    fix: fix && { title: fix.title, safety: fix.safety },
  }));
  return { ...plan, fixed };
}
