import { posix } from "node:path";
import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Command,
  LSPErrorCodes,
  ResponseError,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { groupBy } from "../../analysis/base/collections";
import type { Fix } from "../../fixes/fix";
import { unknownCheck } from "../../rules/coverage/unknown-check/rule";
import { unusedSuppression } from "../../rules/coverage/unused-suppression/rule";
import type { Finding } from "../../rules/finding";
import { hasFix, hasSafeFix } from "../fixes/merge";
import type { FixPlan } from "../fixes/plan";
import type { Reach } from "../fixes/suppress";
import { Positions } from "../positions";
import { describeFixError, labelled } from "../wording";
import { planAction, type Intent } from "./action-plan";
import { checkMeaningCommands, turnOffCommands } from "./configuration-commands";
import { toDiagnostic } from "./diagnostics";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
import type { EditorSettings } from "./settings";
import { toWorkspaceEdit } from "./workspace-edit";

export const FIX_ALL_KIND = `${CodeActionKind.SourceFixAll}.cudaHygiene`;

interface Job {
  readonly uri: string;
  /** Of the document, when the action was offered. */
  readonly version: number;
  readonly intent: Intent;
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
  private readonly editorPreviews: boolean;

  constructor(
    private readonly projects: OpenProjects,
    { textDocument, workspace }: ClientCapabilities,
    private readonly settings: EditorSettings,
    private readonly log: Log,
  ) {
    this.editorResolves = textDocument?.codeAction?.resolveSupport?.properties.includes("edit") === true;
    this.editorChecksVersions = workspace?.workspaceEdit?.documentChanges === true;
    this.editorPreviews = workspace?.workspaceEdit?.changeAnnotationSupport !== undefined;
  }

  offer(document: TextDocument, { range, context: { only } }: CodeActionParams): CodeAction[] {
    if (this.projects.locate(document.uri).whyLeftOut !== undefined) return [];
    const isAskedFor = (kind: string): boolean => only?.some((asked) => `${kind}.`.startsWith(`${asked}.`)) ?? false;
    const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    const { workspace, path } = this.projects.locate(document.uri);
    const findings =
      !only || isAskedFor(CodeActionKind.QuickFix) ? workspace.findings(path).filter(this.settings.shows) : [];
    const here = findings.filter(({ span }) => span.start <= end && start <= span.end);
    const quickFixes = this.quickFixes(document, findings, here);
    const { uri } = document;
    const firstOfEachRule = here.filter((finding) => here.find(({ rule }) => rule === finding.rule) === finding);
    return [
      ...here
        .filter(({ rule }) => rule === unknownCheck.id)
        .flatMap((finding) =>
          this.asQuickFixes(uri, finding, checkMeaningCommands(this.projects, uri, finding.symbol)),
        ),
      ...(this.editorResolves ? quickFixes : quickFixes.flatMap((offer) => this.withEditIfAny(offer))),
      ...firstOfEachRule.flatMap((finding) =>
        this.asQuickFixes(uri, finding, turnOffCommands(this.projects, uri, finding.rule)),
      ),
      ...(isAskedFor(FIX_ALL_KIND) ? this.withEditIfAny(fixAll(document)) : []),
    ];
  }

  resolve(action: CodeAction): CodeAction {
    const job = action.data as Job | undefined;
    if (!job || action.edit) return action;
    const { path } = this.projects.locate(job.uri);
    const plan = this.projects.documentAt(path)?.version === job.version ? this.plan(job) : undefined;
    if (plan?.changes.length) return this.withEdit(action, job, plan);
    if (plan?.refused[0]) throw new ResponseError(LSPErrorCodes.RequestFailed, `Not fixed: ${plan.refused[0].reason}.`);
    throw new ResponseError(LSPErrorCodes.ContentModified, "The code has changed since this fix was offered.");
  }

  private asQuickFixes(uri: string, finding: Finding, commands: readonly Command[]): CodeAction[] {
    const diagnostics = [toDiagnostic(finding, new Positions(this.projects.locate(uri).workspace), this.projects)];
    return commands.map((command) => ({
      title: command.title,
      kind: CodeActionKind.QuickFix,
      diagnostics,
      command,
    }));
  }

  private quickFixes({ uri, version }: TextDocument, findings: readonly Finding[], here: readonly Finding[]): Offer[] {
    const { workspace, path } = this.projects.locate(uri);
    const positions = new Positions(workspace);
    // VS Code moves an action that names no diagnostic to the end of the menu.
    const quickFix = (title: string, finding: Finding, intent: Intent): Offer => ({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [toDiagnostic(finding, positions, this.projects)],
      data: { uri, version, intent },
    });

    const singles = here.flatMap((finding) => {
      const { rule, span, fixes, fixError } = finding;
      if (fixError !== undefined) this.log.notice({ path, reason: describeFixError(rule, fixError) });
      const preferred = fixes.find(({ safety }) => safety === "safe");
      return fixes.map((fix): Offer => {
        const intent: Intent = { kind: "fix", rule, offset: span.start, title: fix.title };
        const title = labelled(fix.title + namingOtherFiles(path, [fix]), fix.safety);
        return { ...quickFix(title, finding, intent), isPreferred: fix === preferred };
      });
    });
    const byRule = [...groupBy(here, ({ rule }) => rule)];
    const wholeRules = byRule.flatMap(([rule, ofRule]): Offer[] => {
      const first = ofRule.find(({ fixes }) => fixes.length > 0);
      if (!first || !workspace.policy.configuration.isFixable(rule)) return [];
      const unsafe = !ofRule.some(hasSafeFix);
      const fixable = findings.filter((finding) => finding.rule === rule && hasFix(finding, unsafe));
      const best = fixable.flatMap(({ fixes }) => fixes.find(({ safety }) => safety === "safe") ?? fixes.slice(0, 1));
      const words = `Fix all ${fixable.length} ${rule} findings in this file${namingOtherFiles(path, best)}`;
      const title = labelled(words, unsafe ? "unsafe" : "safe");
      return fixable.length > 1 ? [quickFix(title, first, { kind: "fix rule", rule, unsafe })] : [];
    });
    const suppressions = byRule.flatMap(([rule, [first]]): Offer[] => {
      if (!first || rule === unusedSuppression.id) return [];
      const silence = (where: string, reach: Reach): Offer =>
        quickFix(`Silence ${rule} ${where}`, first, { kind: "silence", rule, offset: first.span.start, reach });
      return [silence("on this line", "line"), silence("in this file", "file")];
    });
    return [...singles, ...wholeRules, ...suppressions];
  }

  private withEditIfAny(offer: Offer): CodeAction[] {
    const plan = this.plan(offer.data);
    return plan.changes.length > 0 ? [this.withEdit(offer, offer.data, plan)] : [];
  }

  private withEdit(action: CodeAction, { uri }: Job, { changes }: FixPlan): CodeAction {
    const { path } = this.projects.locate(uri);
    // With auto-save, an edit to another file would be written unseen.
    const preview = this.editorPreviews && changes.some((change) => change.path !== path) ? action.title : undefined;
    const edit = toWorkspaceEdit(changes, this.projects, { versioned: this.editorChecksVersions, preview });
    return { ...action, edit };
  }

  private plan({ uri, intent }: Job): FixPlan {
    const plan = planAction(this.projects, uri, intent, this.settings.shows);
    for (const { path, reason } of plan.refused) this.log.notice({ path, reason: `not fixed: ${reason}` });
    return plan;
  }
}

/** The URI for which an action was offered. */
export function documentOf({ data }: CodeAction): string | undefined {
  return (data as Job | undefined)?.uri;
}

/** "; edits holder.h" for the end of a title, or nothing if the fixes stay in the file. */
function namingOtherFiles(path: string, fixes: readonly Fix[]): string {
  const edited = new Set(fixes.flatMap(({ edits }) => edits.map((edit) => edit.path)));
  const isEditedToo = edited.delete(path);
  const names = [...edited].map((other) => posix.basename(other)).join(", ");
  return names && `; ${isEditedToo ? "also edits" : "edits"} ${names}`;
}

function fixAll({ uri, version }: TextDocument): Offer {
  const intent: Intent = { kind: "fix all" };
  return { title: "Apply all safe CUDA Hygiene fixes", kind: FIX_ALL_KIND, data: { uri, version, intent } };
}
