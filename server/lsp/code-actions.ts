import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  LSPErrorCodes,
  ResponseError,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Finding } from "../../rules/finding";
import { unusedSuppression } from "../../rules/unused-suppression/rule";
import { groupBy } from "../collections";
import { applyEdits, hasSafeFix } from "../fixes/merge";
import { type FixPlan, planFixes } from "../fixes/plan";
import { type Reach, suppressionEdit } from "../fixes/suppress";
import { Positions } from "../positions";
import { describeFixError } from "../wording";
import type { Workspace } from "../workspace";
import { toDiagnostic } from "./diagnostics";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
import { toWorkspaceEdit } from "./workspace-edit";

export const FIX_ALL_KIND = `${CodeActionKind.SourceFixAll}.cudaHygiene`;

/** What an action fixes. It travels to the editor and back, as the action's data. */
interface Job {
  readonly uri: string;
  readonly version: number;
  readonly unsafe: boolean;
  /** Without it, every rule. */
  readonly rule?: string;
  /** Without it, every finding. */
  readonly single?: { readonly offset: number; readonly title: string };
  /** It silences the single finding, in place of fixing it. */
  readonly silences?: Reach;
}

interface Offer extends CodeAction {
  data: Job;
}

/**
 * Offers fixes, and works out their edits when one is chosen. That keeps the light bulb cheap, and it is the one
 * moment to refuse a stale fix in VS Code, which ignores the versions in a code action's edit.
 */
export class CodeActions {
  private readonly editorResolves: boolean;
  private readonly editorChecksVersions: boolean;

  constructor(
    private readonly projects: OpenProjects,
    { textDocument, workspace }: ClientCapabilities,
    private readonly log: Log,
  ) {
    this.editorResolves = textDocument?.codeAction?.resolveSupport?.properties.includes("edit") === true;
    this.editorChecksVersions = workspace?.workspaceEdit?.documentChanges === true;
  }

  offer(document: TextDocument, { range, context: { only } }: CodeActionParams): CodeAction[] {
    if (this.projects.locate(document.uri).whyLeftOut !== undefined) return [];
    const isAskedFor = (kind: string): boolean => only?.some((asked) => `${kind}.`.startsWith(`${asked}.`)) ?? false;
    const quickFixes =
      !only || isAskedFor(CodeActionKind.QuickFix)
        ? this.quickFixes(document, document.offsetAt(range.start), document.offsetAt(range.end))
        : [];
    return [
      ...(this.editorResolves ? quickFixes : quickFixes.flatMap((offer) => this.withEditIfAny(offer))),
      ...(isAskedFor(FIX_ALL_KIND) ? this.withEditIfAny(fixAll(document)) : []),
    ];
  }

  resolve(action: CodeAction): CodeAction {
    const job = action.data as Job | undefined;
    if (!job || action.edit) return action;
    const { path } = this.projects.locate(job.uri);
    const plan = this.projects.documentAt(path)?.version === job.version ? this.plan(job) : undefined;
    if (plan?.changes.length) return this.withEdit(action, plan);
    if (plan?.refused[0]) throw new ResponseError(LSPErrorCodes.RequestFailed, `Not fixed: ${plan.refused[0].reason}.`);
    throw new ResponseError(LSPErrorCodes.ContentModified, "The code has changed since this fix was offered.");
  }

  private quickFixes({ uri, version }: TextDocument, start: number, end: number): Offer[] {
    const { workspace, path } = this.projects.locate(uri);
    const positions = new Positions(workspace);
    const findings = workspace.findings(path);
    const here = findings.filter(({ span }) => span.start <= end && start <= span.end);
    // VS Code moves an action that names no diagnostic to the end of the menu.
    const quickFix = (title: string, finding: Finding, job: Omit<Job, "uri" | "version" | "rule">): Offer => ({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [toDiagnostic(finding, positions, this.projects)],
      data: { uri, version, rule: finding.rule, ...job },
    });

    const singles = here.flatMap((finding) => {
      const preferred = finding.fixes.find(({ safety }) => safety === "safe");
      return finding.fixes.map((fix): Offer => {
        const unsafe = fix.safety === "unsafe";
        const single = { offset: finding.span.start, title: fix.title };
        return {
          ...quickFix(labelled(fix.title, unsafe), finding, { unsafe, single }),
          isPreferred: fix === preferred,
        };
      });
    });
    for (const { rule, fixError } of here) {
      if (fixError !== undefined) this.log.notice({ path, reason: describeFixError(rule, fixError) });
    }
    const byRule = [...groupBy(here, ({ rule }) => rule)];
    const wholeRules = byRule.flatMap(([rule, ofRule]): Offer[] => {
      const first = ofRule.find(({ fixes }) => fixes.length > 0);
      if (!first || !workspace.policy.configuration.isFixable(rule)) return [];
      const unsafe = !ofRule.some(hasSafeFix);
      const count = findings.filter(
        (each) => each.rule === rule && (unsafe ? each.fixes.length > 0 : hasSafeFix(each)),
      ).length;
      return count > 1
        ? [quickFix(labelled(`Fix all ${count} ${rule} findings in this file`, unsafe), first, { unsafe })]
        : [];
    });
    const suppressions = byRule.flatMap(([rule, [first]]): Offer[] => {
      if (!first || rule === unusedSuppression.id) return [];
      const job = { unsafe: false, single: { offset: first.span.start, title: "" } };
      return [
        quickFix(`Silence ${rule} on this line`, first, { ...job, silences: "line" }),
        quickFix(`Silence ${rule} in this file`, first, { ...job, silences: "file" }),
      ];
    });
    return [...singles, ...wholeRules, ...suppressions];
  }

  private withEditIfAny(offer: Offer): CodeAction[] {
    const plan = this.plan(offer.data);
    return plan.changes.length > 0 ? [this.withEdit(offer, plan)] : [];
  }

  private withEdit(action: CodeAction, { changes }: FixPlan): CodeAction {
    return { ...action, edit: toWorkspaceEdit(changes, this.projects, this.editorChecksVersions) };
  }

  private plan({ uri, unsafe, rule, single, silences }: Job): FixPlan {
    const { workspace, path } = this.projects.locate(uri);
    const { configuration } = workspace.policy;
    const ofRule = (): Finding[] =>
      workspace
        .findings(path)
        .filter((each) => (rule === undefined ? configuration.isFixable(each.rule) : each.rule === rule));
    const chosen = (): Finding[] => ofRule().filter(({ span }) => span.start === single?.offset);
    if (silences) return planSuppression(workspace, chosen(), silences);
    const withChosenFix = (finding: Finding): Finding => ({
      ...finding,
      fixes: finding.fixes.filter(({ title }) => title === single?.title),
    });
    const plan = planFixes(workspace, {
      unsafe,
      findings: (round) => (!single ? ofRule() : round === 0 ? chosen().map(withChosenFix) : []),
      whyNotEditable: (edited) => this.whyNotEditable(workspace, edited),
    });
    for (const refusal of plan.refused) this.log.notice({ ...refusal, reason: `not fixed: ${refusal.reason}` });
    return plan;
  }

  private whyNotEditable({ files, policy }: Workspace, path: string): string | undefined {
    if (this.projects.documentAt(path)) return undefined;
    const file = files.onDisk(path);
    // The editor would take the bytes of a rewritten line for characters.
    const isLegacy = "encoding" in file && file.encoding.charset === "latin1";
    return isLegacy
      ? "a file that it edits is not in Unicode; open that file first"
      : policy.configuration.whyExcluded(path);
  }
}

function planSuppression(workspace: Workspace, [finding]: readonly Finding[], reach: Reach): FixPlan {
  if (!finding) return { changes: [], fixed: [], refused: [] };
  const { path } = finding.span;
  const before = workspace.read(path) ?? "";
  const edit = suppressionEdit(before, finding, reach, workspace.files.language(path) === "python");
  if (!edit) return { changes: [], fixed: [], refused: [{ path, reason: "no comment can stand on this line" }] };
  return { changes: [{ path, before, after: applyEdits(before, [edit]) }], fixed: [], refused: [] };
}

function fixAll({ uri, version }: TextDocument): Offer {
  return { title: "Apply all safe CUDA Hygiene fixes", kind: FIX_ALL_KIND, data: { uri, version, unsafe: false } };
}

function labelled(title: string, unsafe: boolean): string {
  return unsafe ? `${title} (unsafe)` : title;
}
