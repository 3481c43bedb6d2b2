import { applyEdits } from "../../fixes/edit/apply-edits";
import { withOnlyFixes, type Finding } from "../../rules/finding";
import { planFixes, type FixPlan, type FixRequest } from "../fixes/plan";
import { suppressionEdit, type Reach } from "../fixes/suppress";
import type { Workspace } from "../workspace";
import type { OpenProjects } from "./open-projects";

/** What a code action does. It travels to the editor and back, as the action's data. */
export type Intent =
  | { readonly kind: "fix"; readonly rule: string; readonly offset: number; readonly title: string }
  | { readonly kind: "fix rule"; readonly rule: string; readonly unsafe: boolean }
  | { readonly kind: "fix all" }
  | { readonly kind: "silence"; readonly rule: string; readonly offset: number; readonly reach: Reach };

/** `isShown`: a fix for many findings takes only those that the user sees. */
export function planAction(
  projects: OpenProjects,
  uri: string,
  intent: Intent,
  isShown: (finding: Finding) => boolean,
): FixPlan {
  const { workspace, path } = projects.locate(uri);
  const whyNotEditable = (edited: string): string | undefined => {
    // It runs on save, where there is no preview.
    if (intent.kind === "fix all" && edited !== path)
      return "fix-all edits only the file that it is run on; use the quick fix";
    return projects.documentAt(edited) ? undefined : whyNotEditedClosed(workspace, edited);
  };
  const fix = (unsafe: boolean, findings: FixRequest["findings"], watched?: FixRequest["watched"]): FixPlan =>
    planFixes(workspace, { unsafe, findings, watched, whyNotEditable });
  const all = (): readonly Finding[] => workspace.findings(path);
  const ofRule = (rule: string): Finding[] => all().filter((finding) => finding.rule === rule);
  const at = (rule: string, offset: number): Finding[] => ofRule(rule).filter(({ span }) => span.start === offset);

  switch (intent.kind) {
    case "fix": {
      const chosen = at(intent.rule, intent.offset).map((finding) =>
        withOnlyFixes(finding, ({ title }) => title === intent.title),
      );
      return fix(true, (round) => (round === 0 ? chosen : []));
    }
    case "fix rule":
      return fix(intent.unsafe, () => ofRule(intent.rule).filter(isShown), all);
    case "fix all":
      return fix(
        false,
        () => all().filter((finding) => isShown(finding) && workspace.policy.isFixedInBulk(finding)),
        all,
      );
    case "silence":
      return planSuppression(workspace, at(intent.rule, intent.offset), intent.reach);
  }
}

function whyNotEditedClosed({ files, policy }: Workspace, path: string): string | undefined {
  const file = files.onDisk(path);
  // The editor would take the bytes of a rewritten line for characters.
  if ("encoding" in file && file.encoding.charset === "latin1")
    return "a file that it edits is not in Unicode; open that file first";
  return policy.configuration.whyExcluded(path);
}

function planSuppression(workspace: Workspace, [finding]: readonly Finding[], reach: Reach): FixPlan {
  if (!finding) return { changes: [], fixed: [], refused: [] };
  const { path } = finding.span;
  const before = workspace.read(path) ?? "";
  const edit = suppressionEdit(before, finding, reach, workspace.languageOf(path));
  if (!edit) return { changes: [], fixed: [], refused: [{ path, reason: "no comment can stand on this line" }] };
  return { changes: [{ path, before, after: applyEdits(before, [edit]) }], fixed: [], refused: [] };
}
