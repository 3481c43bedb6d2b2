import { isDeepStrictEqual } from "node:util";
import { Project } from "../analysis/database/project";
import type { SourceLanguage } from "../analysis/frontends/language";
import type { Parsers } from "../analysis/syntax/parsers";
import type { CheckExplanation, FileReport, Finding } from "../rules/finding";
import { checkFile, checkFileOnce } from "../rules/runner/check";
import { explainCheck } from "../rules/runner/explain";
import { identify } from "./baseline/identity";
import { describeError } from "./errors";
import { detach, type CheckedFile, type FileResult, type ReportedFinding, type WithFixes } from "./file-result";
import { pathFrom } from "./files/paths";
import { ProjectFiles, type Overlay } from "./files/project-files";
import { fixesAmong } from "./fixes/joint";
import type { FixableProject } from "./fixes/plan";
import { Policy } from "./policy";
import { whyUnrelated } from "./protocol";

const NOTHING_TO_REPORT: FileReport = { findings: [], analysedFunctions: 0, skipped: [], unknownChecks: [] };

/** One project's files, policy and analysis, kept in step. The command line, the editor and the workers all use it. */
export class Workspace implements FixableProject {
  private project: Project;

  constructor(
    readonly root: string,
    private readonly parsers: Parsers,
    private currentPolicy = Policy.load(root),
    readonly files = new ProjectFiles(root),
  ) {
    this.project = this.newProject();
  }

  get policy(): Policy {
    return this.currentPolicy;
  }

  set policy(policy: Policy) {
    this.currentPolicy = policy;
    if (!isDeepStrictEqual(policy.configuration.settings, this.project.settings)) this.forgetAnalysis();
  }

  /** Never throws: a file that cannot be checked must not cost another its result. */
  check(path: string, findReport = checkFile): FileResult {
    return orProblem(() => {
      const content = this.files.content(path);
      return "problem" in content ? content : this.checkText(path, content.text, findReport);
    });
  }

  /** As `check`, for a result that outlives the analysis. */
  checkDetached(path: string, withFixes: WithFixes): FileResult {
    const project = this.project.keptSmall(path);
    if (project !== this.project) this.files.forgetTexts((path) => !project.store.holds(path));
    this.project = project;
    return orProblem(() => {
      const result = detach(this.check(path, checkFileOnce), withFixes);
      if (!("problem" in result) && !this.whyUnrelated(path)) project.frontEnd(path).finishWith(path);
      return result;
    });
  }

  findings(path: string): readonly Finding[] {
    const result = this.check(path);
    return "problem" in result ? [] : result.findings;
  }

  whyUnrelated(path: string): string | undefined {
    return whyUnrelated(this.files.language(path), () => this.read(path) ?? "", this.project.python.ownFunctions);
  }

  languageOf(path: string): SourceLanguage {
    return this.project.frontEnd(path).language;
  }

  explainCheck(path: string, offset: number): CheckExplanation | undefined {
    return explainCheck(this.project, path, offset);
  }

  syntaxErrorCount(path: string, text: string): number {
    return this.project.frontEnd(path).countSyntaxErrors(path, text);
  }

  read(path: string): string | undefined {
    return this.files.read(path);
  }

  setOverlay(path: string, overlay: Overlay | undefined): void {
    this.files.setOverlay(path, overlay);
    this.project.fileChanged(path);
  }

  substitute(path: string, text: string): () => void {
    const previous = this.files.overlay(path);
    this.setOverlay(path, { ...previous, text });
    return () => this.setOverlay(path, previous);
  }

  /** Takes in whatever changed on the disk. */
  refresh(): void {
    const { changed, includeFoldersChanged } = this.files.refresh();
    if (includeFoldersChanged) this.forgetAnalysis();
    else for (const path of changed) this.project.fileChanged(path);
  }

  private forgetAnalysis(): void {
    this.project = this.newProject();
  }

  private newProject(): Project {
    return new Project(this.files, this.parsers, this.root, this.policy.configuration.settings);
  }

  private checkText(path: string, text: string, findReport: typeof checkFile): CheckedFile {
    const { policy } = this;
    const rules = policy.rulesFor(path);
    const report = this.whyUnrelated(path) ? NOTHING_TO_REPORT : findReport(this.project, path);
    const wanted = report.findings.filter(({ rule }) => rules.has(rule));
    const name = pathFrom(this.root, path);
    const scopes = wanted.length > 0 ? this.project.frontEnd(path).scopes(path) : [];
    const found = wanted.map((finding): ReportedFinding => {
      const { rule, impact, span, symbol, message, trace } = finding;
      const [severity, identity] = [policy.severityOf(finding), identify(finding, name, text, scopes)];
      return {
        ...{ rule, severity, impact, span, symbol, message, trace, identity },
        // The engine plans fixes when they are first read.
        get fixes() {
          return fixesAmong(listed, this, finding.fixes, policy);
        },
        get fixError() {
          return finding.fixError;
        },
      };
    });
    const identities = found.map(({ identity }) => identity);
    const { accepted, unmatched } = policy.baseline.match(name, identities, scopes);
    const listed = found.filter(({ identity }) => !accepted.has(identity));
    return {
      ...report,
      findings: listed,
      accepted: [...accepted],
      unmatched: unmatched.map((entry) => ({
        entry,
        isStale: report.skipped.length === 0 && policy.isSelected(entry.rule),
      })),
    };
  }
}

function orProblem(check: () => FileResult): FileResult {
  try {
    return check();
  } catch (error) {
    return { problem: `internal error: ${describeError(error)}` };
  }
}
