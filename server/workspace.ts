import { isDeepStrictEqual } from "node:util";
import { Interrupted } from "../analysis/base/interrupted";
import { questionOf } from "../analysis/base/lookups";
import { answerIn } from "../analysis/database/per-project";
import { Project } from "../analysis/database/project";
import type { NamedScope, SourceLanguage } from "../analysis/frontends/language";
import type { Parsers } from "../analysis/syntax/parsers";
import type { Fix } from "../fixes/fix";
import type { CheckExplanation, FileReport, Finding } from "../rules/finding";
import { rulesNamed } from "../rules/registry";
import { checkFile, checkFileOnce, checkOutwardsFrom } from "../rules/runner/check";
import { explainCheck } from "../rules/runner/explain";
import { identify } from "./baseline/identity";
import { describeAnswer, type Answerer, type Observations } from "./cache/answers";
import { encodeLookups } from "./cache/lookup-set";
import type { RecordedResult } from "./cache/result-cache";
import { ScanSummaries, type PackedSummaries } from "./cache/summaries";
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
export class Workspace implements FixableProject, Answerer {
  private readonly summaries = new ScanSummaries();
  private readonly toldAnswers = new Set<string>();
  private project: Project;

  constructor(
    readonly root: string,
    private readonly parsers: Parsers,
    private currentPolicy = Policy.load(root),
    readonly files = new ProjectFiles(root),
    /** While it holds, the analysis throws `Interrupted`. */
    private readonly mustYield?: () => boolean,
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

  /** Throws only `Interrupted`: a file that cannot be checked must not cost another its result. */
  check(path: string, findReport = checkFile): FileResult {
    return orProblem(() => {
      const content = this.files.content(path);
      if ("problem" in content) return content;
      const rules = rulesNamed(this.policy.rulesFor(path));
      const report = this.whyUnrelated(path) ? NOTHING_TO_REPORT : findReport(this.project, path, rules);
      return this.underPolicy(path, report);
    });
  }

  /** What is found in the file so far, function by function, starting at an offset. */
  *checkOutwardsFrom(path: string, offset: number): Generator<CheckedFile> {
    const rules = rulesNamed(this.policy.rulesFor(path));
    for (const report of checkOutwardsFrom(this.project, path, rules, offset)) yield this.underPolicy(path, report);
  }

  /** As `check`, for a result that outlives the analysis. */
  checkForCache(path: string): RecordedResult {
    const { result, lookups } = this.record(path, false, checkFile);
    const read = [...lookups].filter((lookup) => this.files.wasRead(lookup));
    const digests = read.map((file) => [file, this.files.digest(file)] as const);
    return { result, lookups: encodeLookups(lookups), digests, answers: [], summaries: [] };
  }

  /** Likewise where no file will change, and one cache gets all the results. It frees what the scan is done with. */
  checkForScan(path: string, withFixes: WithFixes): RecordedResult {
    this.keepSmall(path);
    const { result, lookups } = this.record(path, withFixes, checkFileOnce);
    if (!("problem" in result) && !this.whyUnrelated(path)) this.project.frontEnd(path).finishWith(path);
    const { summaries, lookups: ofSummaries } = this.summaries.takeAdded();
    const answers: [string, string][] = [];
    for (const lookup of [...lookups, ...ofSummaries]) {
      const asked = this.toldAnswers.has(lookup) ? undefined : questionOf(lookup);
      if (!asked) continue;
      this.toldAnswers.add(lookup);
      answers.push([lookup, describeAnswer(answerIn(this.project, asked.question, asked.key))]);
    }
    return { result, lookups: encodeLookups(lookups), digests: this.files.takeDigests(), answers, summaries };
  }

  answer(question: string, key: string): string | undefined {
    this.keepSmall(undefined);
    try {
      return describeAnswer(answerIn(this.project, question, key));
    } catch {
      // Whatever rested on it is checked again, and reports the error.
      return undefined;
    }
  }

  /** Summaries from a scan of the files as they are now. Where files change, a scan must then confirm the results. */
  useSummaries(known: PackedSummaries, receive?: () => PackedSummaries): void {
    this.summaries.include(known);
    this.summaries.receive = receive;
    this.project.store.summaries = this.summaries;
  }

  takeObservations(): Observations {
    return { digests: this.files.takeDigests(), answers: [] };
  }

  /** Before the next of many files: forgets what is no longer in use. */
  keepSmall(next: string | undefined): void {
    const project = this.project.keptSmall(next);
    if (project === this.project) return;
    this.files.forgetTexts((path) => !project.store.holds(path));
    this.summaries.forgetObjects();
    this.project = project;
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

  parsedScopes(path: string): readonly NamedScope[] {
    return this.project.frontEnd(path).parsedScopes(path);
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

  private record(
    path: string,
    withFixes: WithFixes,
    findReport: typeof checkFile,
  ): { result: FileResult; lookups: Set<string> } {
    const lookups = new Set([path]);
    const check = (): FileResult =>
      orProblem(() => {
        const result = this.check(path, findReport);
        return "problem" in result ? result : detach(result, withFixes);
      });
    return { result: this.project.recordLookups(lookups, check), lookups };
  }

  private forgetAnalysis(): void {
    this.project = this.newProject();
  }

  private newProject(): Project {
    const project = new Project(this.files, this.parsers, this.root, this.policy.configuration.settings);
    project.dependencies.mustYield = this.mustYield;
    return project;
  }

  private underPolicy(path: string, report: FileReport): CheckedFile {
    const { policy } = this;
    const text = this.read(path) ?? "";
    const rules = policy.rulesFor(path);
    const wanted = report.findings.filter(({ rule }) => rules.has(rule));
    const name = pathFrom(this.root, path);
    const scopes = wanted.length > 0 ? this.project.frontEnd(path).scopes(path) : [];
    const found = wanted.map((finding): ReportedFinding => {
      const { rule, impact, span, symbol, message, trace } = finding;
      const [severity, identity] = [policy.severityOf(finding), identify(finding, name, text, scopes)];
      const eachFix = (onlySafe?: boolean): Iterable<Fix> =>
        fixesAmong(listed, reported, finding.eachFix?.(onlySafe) ?? finding.fixes, policy);
      const reported: ReportedFinding = {
        ...{ rule, severity, impact, span, symbol, message, trace, identity, eachFix },
        // The engine plans fixes when they are first read.
        get fixes() {
          return [...eachFix()];
        },
        get fixError() {
          return finding.fixError;
        },
      };
      return reported;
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
    if (error instanceof Interrupted) throw error;
    return { problem: `internal error: ${describeError(error)}` };
  }
}
