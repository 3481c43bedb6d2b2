import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  LSPErrorCodes,
  ResponseError,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { groupBy } from "../../analysis/base/collections";
import { unknownCheck } from "../../rules/coverage/unknown-check/rule";
import { unusedSuppression } from "../../rules/coverage/unused-suppression/rule";
import type { Finding } from "../../rules/finding";
import { hasFix, hasSafeFix } from "../fixes/merge";
import type { FixPlan } from "../fixes/plan";
import type { Reach } from "../fixes/suppress";
import { Positions } from "../positions";
import { describeFixError, labelled } from "../wording";
import { planAction, type Intent } from "./action-plan";
import { checkMeaningCommands } from "./check-meanings";
import { toDiagnostic } from "./diagnostics";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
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
    const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    const { workspace, path } = this.projects.locate(document.uri);
    const findings = !only || isAskedFor(CodeActionKind.QuickFix) ? workspace.findings(path) : [];
    const here = findings.filter(({ span }) => span.start <= end && start <= span.end);
    const quickFixes = this.quickFixes(document, findings, here);
    return [
      ...here
        .filter(({ rule }) => rule === unknownCheck.id)
        .flatMap((finding) => this.checkMeanings(document, finding)),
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

  private checkMeanings({ uri }: TextDocument, finding: Finding): CodeAction[] {
    const diagnostics = [toDiagnostic(finding, new Positions(this.projects.locate(uri).workspace), this.projects)];
    return checkMeaningCommands(this.projects, uri, finding.symbol).map((command) => ({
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
        return { ...quickFix(labelled(fix.title, fix.safety), finding, intent), isPreferred: fix === preferred };
      });
    });
    const byRule = [...groupBy(here, ({ rule }) => rule)];
    const wholeRules = byRule.flatMap(([rule, ofRule]): Offer[] => {
      const first = ofRule.find(({ fixes }) => fixes.length > 0);
      if (!first || !workspace.policy.configuration.isFixable(rule)) return [];
      const unsafe = !ofRule.some(hasSafeFix);
      const count = findings.filter((finding) => finding.rule === rule && hasFix(finding, unsafe)).length;
      const title = labelled(`Fix all ${count} ${rule} findings in this file`, unsafe ? "unsafe" : "safe");
      return count > 1 ? [quickFix(title, first, { kind: "fix rule", rule, unsafe })] : [];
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
    return plan.changes.length > 0 ? [this.withEdit(offer, plan)] : [];
  }

  private withEdit(action: CodeAction, { changes }: FixPlan): CodeAction {
    return { ...action, edit: toWorkspaceEdit(changes, this.projects, this.editorChecksVersions) };
  }

  private plan({ uri, intent }: Job): FixPlan {
    const plan = planAction(this.projects, uri, intent);
    for (const { path, reason } of plan.refused) this.log.notice({ path, reason: `not fixed: ${reason}` });
    return plan;
  }
}

/** The URI for which an action was offered. */
export function documentOf({ data }: CodeAction): string | undefined {
  return (data as Job | undefined)?.uri;
}

function fixAll({ uri, version }: TextDocument): Offer {
  const intent: Intent = { kind: "fix all" };
  return { title: "Apply all safe CUDA Hygiene fixes", kind: FIX_ALL_KIND, data: { uri, version, intent } };
}
