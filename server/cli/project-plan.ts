/** Plans the fixes of a whole project, file by file where that gives what planning them all together would. */
import type { Finding } from "../../rules/finding";
import { findingsOf, type FileResults, type WithFixes } from "../file-result";
import { findingsToFix, planGroup, type FixTerms } from "../fixes/group";
import type { FixPlan } from "../fixes/plan";
import { surplus } from "../fixes/tally";
import { askForFixes } from "./interactive";
import type { Scanner } from "./scanner";

export interface ProjectRequest extends Pick<FixTerms, "unsafe" | "writes" | "pipedPath"> {
  readonly asksFirst: boolean;
  /** For the findings that are left. */
  readonly withFixes: WithFixes;
}

interface PlannedGroup {
  readonly paths: readonly string[];
  readonly plan: FixPlan;
}

/**
 * Gives the plan, and the results as they will be with it. Where it gives a file a finding, it plans again and watches
 * that file. If that does not help, the fixes of several files bring the finding up together, and all are planned as one.
 */
export async function planProject(
  scanner: Scanner,
  before: FileResults,
  { asksFirst, withFixes, ...request }: ProjectRequest,
): Promise<{ plan: FixPlan; after: FileResults }> {
  const workspace = await scanner.workspace();
  const isWanted = (finding: Finding): boolean => workspace.policy.isFixedInBulk(finding);
  const listed = findingsOf(before);
  const paths = [...new Set(listed.filter(isWanted).map(({ span }) => span.path))].sort();
  const select = asksFirst ? await askForFixes(workspace, findingsToFix(workspace, paths), request.unsafe) : undefined;
  let isJoint = asksFirst || paths.length < 2 || !scanner.fixesInWorkers;
  const watched: string[] = [];
  for (;;) {
    const terms: FixTerms = { ...request, reported: new Set(before.keys()), watched };
    const plan = isJoint ? planGroup(workspace, paths, terms, select) : await planApart(scanner, paths, terms);
    const undoSteps = plan.changes.map(({ path, after }) => workspace.substitute(path, after));
    const after = undoSteps.length > 0 || withFixes !== false ? await scanner.scan(withFixes) : before;
    for (const undo of undoSteps) undo();
    const left = findingsOf(after);
    const added = [...surplus(left, listed), ...surplus(left.filter(isWanted), listed.filter(isWanted))];
    const harmed = new Set(added.map(({ span }) => span.path));
    const unwatched = [...harmed].filter((path) => !watched.includes(path) && !(isJoint && paths.includes(path)));
    if (harmed.size === 0 || (isJoint && unwatched.length === 0)) return { plan, after };
    isJoint ||= unwatched.length === 0;
    watched.push(...unwatched);
  }
}

/** Files whose plans edit the same file are planned again as one group, until no two plans meet. */
async function planApart(scanner: Scanner, paths: readonly string[], terms: FixTerms): Promise<FixPlan> {
  let settled: PlannedGroup[] = [];
  for (let open: (readonly string[])[] = paths.map((path) => [path]); open.length > 0;) {
    const plans = await scanner.planInWorkers(open, terms);
    const planned = open.flatMap((group, at) => (plans[at] ? { paths: group, plan: plans[at] } : []));
    const clusters = clustersOf([...settled, ...planned]);
    settled = clusters.flatMap((cluster) => (cluster.length === 1 ? cluster : []));
    open = clusters.flatMap((cluster) => (cluster.length === 1 ? [] : [cluster.flatMap((one) => one.paths).sort()]));
  }
  const plans = settled.sort((one, other) => paths.indexOf(one.paths[0] ?? "") - paths.indexOf(other.paths[0] ?? ""));
  const refused = plans.flatMap(({ plan }) => plan.refused);
  return {
    changes: plans.flatMap(({ plan }) => plan.changes),
    fixed: plans.flatMap(({ plan }) => plan.fixed),
    refused: [...new Map(refused.map((notice) => [`${notice.path}\n${notice.reason}`, notice])).values()],
  };
}

/** Two groups meet if one edits a file that the other edits or is about. */
function clustersOf(groups: readonly PlannedGroup[]): PlannedGroup[][] {
  const clusterOf = new Map<string, PlannedGroup[]>();
  const filesOf = ({ paths, plan }: PlannedGroup): string[] => [...paths, ...plan.changes.map(({ path }) => path)];
  for (const group of groups) {
    const met = new Set(filesOf(group).flatMap((path) => clusterOf.get(path) ?? []));
    const cluster = [...met, group];
    for (const path of cluster.flatMap(filesOf)) clusterOf.set(path, cluster);
  }
  return [...new Set(clusterOf.values())];
}
