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
import { hasSafeFix } from "../fixes/merge";
import { type FixPlan, planFixes } from "../fixes/plan";
import { Positions } from "../positions";
import { toDiagnostic } from "./diagnostics";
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
    private readonly warn: (message: string) => void,
  ) {
    this.editorResolves = textDocument?.codeAction?.resolveSupport?.properties.includes("edit") === true;
    this.editorChecksVersions = workspace?.workspaceEdit?.documentChanges === true;
  }

  offer(document: TextDocument, { range, context: { only } }: CodeActionParams): CodeAction[] {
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
    const fixable = workspace.findings(path).filter(({ fixes }) => fixes.length > 0);
    const here = fixable.filter(({ span }) => span.start <= end && start <= span.end);

    const singles = here.flatMap((finding) => {
      const preferred = finding.fixes.find(({ safety }) => safety === "safe");
      return finding.fixes.map((fix): Offer => {
        const unsafe = fix.safety === "unsafe";
        return {
          title: labelled(fix.title, unsafe),
          kind: CodeActionKind.QuickFix,
          diagnostics: [toDiagnostic(finding, positions, this.projects)],
          isPreferred: fix === preferred,
          data: { uri, version, unsafe, rule: finding.rule, single: { offset: finding.span.start, title: fix.title } },
        };
      });
    });
    const wholeRules = [...new Set(here.map(({ rule }) => rule))].flatMap((rule): Offer[] => {
      const unsafe = !here.some((finding) => finding.rule === rule && hasSafeFix(finding));
      const count = fixable.filter((finding) => finding.rule === rule && (unsafe || hasSafeFix(finding))).length;
      const title = labelled(`Fix all ${count} ${rule} findings in this file`, unsafe);
      return count > 1 ? [{ title, kind: CodeActionKind.QuickFix, data: { uri, version, unsafe, rule } }] : [];
    });
    return [...singles, ...wholeRules];
  }

  private withEditIfAny(offer: Offer): CodeAction[] {
    const plan = this.plan(offer.data);
    return plan.changes.length > 0 ? [this.withEdit(offer, plan)] : [];
  }

  private withEdit(action: CodeAction, { changes }: FixPlan): CodeAction {
    return { ...action, edit: toWorkspaceEdit(changes, this.projects, this.editorChecksVersions) };
  }

  private plan({ uri, unsafe, rule, single }: Job): FixPlan {
    const { workspace, path } = this.projects.locate(uri);
    const ofRule = (): Finding[] => workspace.findings(path).filter((each) => rule === undefined || each.rule === rule);
    const chosen = (offset: number, title: string): Finding[] =>
      ofRule()
        .filter(({ span }) => span.start === offset)
        .map((finding) => ({ ...finding, fixes: finding.fixes.filter((fix) => fix.title === title) }));
    const plan = planFixes(workspace, {
      unsafe,
      findings: (round) => (!single ? ofRule() : round === 0 ? chosen(single.offset, single.title) : []),
    });
    for (const refusal of plan.refused) this.warn(`${refusal.path}: not fixed: ${refusal.reason}`);
    return plan;
  }
}

function fixAll({ uri, version }: TextDocument): Offer {
  return { title: "Apply all safe CUDA Hygiene fixes", kind: FIX_ALL_KIND, data: { uri, version, unsafe: false } };
}

function labelled(title: string, unsafe: boolean): string {
  return unsafe ? `${title} (unsafe)` : title;
}
