import areEqual from "fast-deep-equal/es6";
import { Dependencies, type Table } from "../base/memo";
import { NO_SETTINGS, type Settings } from "../base/settings";
import type { SourceReader, Span } from "../base/source";
import { orUnreadable, readable, Unreadable } from "../base/unreadable";
import type { FunctionFacts } from "../checkers/function-facts";
import { CHECKERS } from "../checkers/registry";
import { EarlierExecutions } from "../checkers/reuse";
import {
  CALL_DEPTH,
  extentOf,
  type ClassSummary,
  type Extent,
  type Prospects,
  type SummaryProvider,
} from "../engine/context";
import { areSameSummaries } from "../engine/summary-form";
import type { Summary } from "../engine/summary-types";
import { Macros } from "../frontends/cpp/resolve/macros";
import { Symbols } from "../frontends/cpp/resolve/symbols";
import { configuredMacros } from "../frontends/cpp/resolve/well-known-macros";
import type { PerLanguage, SourceLanguage } from "../frontends/language";
import { FileStore } from "../index/file-store";
import { Files } from "../index/files";
import type { Cfg } from "../ir/cfg";
import type { CallNode } from "../ir/search";
import { ConfiguredFunctions } from "../models/configured";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Parsers } from "../syntax/parsers";
import { borrowsArgument } from "./call-sites";
import { CppFrontEnd } from "./cpp/front-end";
import type { FrontEnd } from "./front-end";
import { Loans } from "./loans";
import { Ownership } from "./ownership";
import { NO_PROSPECTS, prospectsOf } from "./prospects";
import { PythonFrontEnd } from "./python/front-end";
import { Relevance } from "./relevance";
import { throughStore } from "./stored-summaries";
import { Trial, type TrialRole } from "./trial";

/**
 * What a scan reads before it forgets: about a byte for a character, 5 if it is outlined, and 350 for a token with its
 * graph and summaries. Too low reads the common callees again and again.
 */
const [MAX_READ_LENGTH, MAX_OUTLINED_LENGTH, MAX_PARSED_TOKENS] = [20_000_000, 6_000_000, 750_000];

type Providers = readonly [usual: SummaryProvider, ifChecksThrow: SummaryProvider];

const ALL_CHECKERS = Object.values(CHECKERS);

/** Everything that is known of a project, found on demand and kept until what it was read from changes. */
export class Project {
  readonly dependencies: Dependencies;
  readonly files: Files;
  readonly macros: Macros;
  readonly symbols: Symbols;
  readonly ownership: Ownership;
  readonly relevance: Relevance;
  readonly python: PythonFrontEnd;
  readonly summaryProvider: SummaryProvider;
  readonly prefilters: boolean;
  readonly loans: Loans | undefined;
  /** By depth, from 1. */
  private readonly providers: Providers[] = [];
  private readonly ifChecksThrow: SummaryProvider;
  private readonly frontEnds: PerLanguage<FrontEnd>;
  private readonly executions: EarlierExecutions;
  private readonly executionsIfChecksThrow: EarlierExecutions;
  private readonly cfgs: Table<FunctionOutline, Cfg | Unreadable>;
  private readonly facts: Table<FunctionOutline, FunctionFacts[] | Unreadable>;
  private readonly extents: Table<FunctionOutline, Extent>;
  private trial: Trial | undefined;
  private lookups: Set<string> | undefined;

  constructor(
    private readonly reader: SourceReader,
    readonly parsers: Parsers,
    readonly root: string,
    readonly settings: Settings = NO_SETTINGS,
    readonly store = new FileStore(reader),
    /** Given to a trial's project. */
    private readonly asTrial?: TrialRole,
  ) {
    const lasting = reader.isFinal ? store.results : undefined;
    const dependencies = (this.dependencies = new Dependencies(lasting, asTrial?.isInScan));
    this.prefilters = settings.prefilters ?? true;
    this.files = new Files(reader, dependencies, root, settings.includePaths, store);
    this.macros = new Macros(this.files, dependencies, configuredMacros(settings.checks));
    this.symbols = new Symbols(this.files, dependencies, new ConfiguredFunctions(settings));
    this.ownership = new Ownership(this, dependencies);
    this.relevance = new Relevance(this, dependencies);
    this.python = new PythonFrontEnd(this);
    this.frontEnds = { cpp: new CppFrontEnd(this), python: this.python };
    this.executions = new EarlierExecutions(reader.isFinal === true);
    this.executionsIfChecksThrow = new EarlierExecutions(reader.isFinal === true);
    this.cfgs = dependencies.table((outline) => orUnreadable(() => this.frontEnd(outline.span.path).lower(outline)));
    this.facts = dependencies.table((outline) => orUnreadable(() => this.findFacts(outline)));
    this.extents = dependencies.table(extentOf);
    this.loans = asTrial && new Loans(this, asTrial.attempt);
    [this.summaryProvider, this.ifChecksThrow] = this.summaryProviderAt(CALL_DEPTH);
  }

  /** How much it holds in memory, with its trial. */
  get parsedTokens(): number {
    return Object.values(this.frontEnds).reduce((sum, one) => sum + one.parsedTokens, this.trial?.parsedTokens ?? 0);
  }

  /** For a scan, before a file: this project, or one that has forgotten what is no longer in use. */
  keptSmall(next: string | undefined): Project {
    const inUse = Object.values(this.frontEnds).filter(({ parsedTokens }) => parsedTokens > 0);
    const holdsOtherLanguage = next !== undefined && inUse.some((frontEnd) => frontEnd !== this.frontEnd(next));
    const { outlines, directives } = this.store;
    const isFull =
      outlines.freshLength >= MAX_OUTLINED_LENGTH ||
      directives.freshLength >= MAX_READ_LENGTH ||
      this.parsedTokens >= MAX_PARSED_TOKENS;
    if (!isFull && !holdsOtherLanguage) return this;
    this.store.sweep(this.files.edited);
    return new Project(this.reader, this.parsers, this.root, this.settings, this.store, this.asTrial);
  }

  /** Gives what `inspect` finds in the project as it would be if these files had these texts. */
  withTexts<Result>(texts: ReadonlyMap<string, string>, inspect: (patched: Project) => Result): Result {
    this.trial ??= new Trial(
      this.reader,
      this.store,
      (reader, store, role) => new Project(reader, this.parsers, this.root, this.settings, store, role),
    );
    const { lookups } = this;
    return this.trial.run({ original: this, texts }, (patched) => {
      patched.dependencies.mustYield = this.dependencies.mustYield;
      try {
        return lookups ? patched.recordLookups(lookups, () => inspect(patched)) : inspect(patched);
      } finally {
        patched.dependencies.mustYield = undefined;
      }
    });
  }

  /** Adds all that the work asks of the project's files, in trials too. While those answers stay, so does its result. */
  recordLookups<Result>(lookups: Set<string>, work: () => Result): Result {
    this.lookups = lookups;
    try {
      return this.dependencies.recordLookups(lookups, work);
    } finally {
      this.lookups = undefined;
    }
  }

  frontEnd(path: string): FrontEnd {
    return this.frontEnds[this.files.isPython(path) ? "python" : "cpp"];
  }

  languageOf({ outline }: Cfg): SourceLanguage {
    return this.frontEnd(outline.span.path).language;
  }

  /** The file's text changed, or it was added or deleted. */
  fileChanged(path: string): void {
    for (const frontEnd of Object.values(this.frontEnds)) frontEnd.fileChanged?.(path);
    this.dependencies.uninterrupted(() => this.files.changed(path));
    this.trial?.fileChanged(path);
  }

  cfg(outline: FunctionOutline): Cfg | undefined {
    const cfg = this.cfgs.get(outline);
    return cfg instanceof Unreadable ? undefined : cfg;
  }

  /** Throws `Unreadable`. */
  readableCfg(outline: FunctionOutline): Cfg {
    return readable(this.cfgs.get(outline));
  }

  /** The facts of a function, then of its lambdas. Throws `Unreadable`. */
  analyse(outline: FunctionOutline): FunctionFacts[] {
    return readable(this.facts.get(outline));
  }

  /** The facts of one function or lambda as they would be if every unknown check threw. Throws `Unreadable`. */
  analyseIfChecksThrow(cfg: Cfg): FunctionFacts {
    return this.executionsIfChecksThrow.analyse(cfg, this.ifChecksThrow, this.classSummaryFor(cfg));
  }

  private classSummaryFor(cfg: Cfg): ClassSummary | undefined {
    const owner = cfg.role === "constructor" && this.languageOf(cfg).hasDestructors ? cfg.owner : undefined;
    if (!owner) return undefined;
    const destructor = this.symbols.destructor(owner);
    return {
      inferredModel: this.ownership.inferredModel.get(owner),
      destructor: destructor && this.summaryProvider.summary(destructor),
    };
  }

  private findFacts(outline: FunctionOutline): FunctionFacts[] {
    const cfg = this.readableCfg(outline);
    const ofLambdas = ({ lambdas }: Cfg): FunctionFacts[] =>
      lambdas.flatMap((lambda) => [this.executions.analyse(lambda, this.summaryProvider), ...ofLambdas(lambda)]);
    return [this.executions.analyse(cfg, this.summaryProvider, this.classSummaryFor(cfg)), ...ofLambdas(cfg)];
  }

  private summaryProviderAt(depth: number): Providers {
    const cleansUp: SummaryProvider["cleansUp"] = (owner, field) =>
      this.frontEnd(owner.nameSpan.path).cleansUp(owner, field);
    const hints: SummaryProvider["hints"] = (outline) => this.frontEnd(outline.span.path).hints(outline);
    const extent: SummaryProvider["extent"] = (outline) => this.extents.get(outline);
    const classOf: SummaryProvider["classOf"] = ({ name, nameSpan: { path, start } }) =>
      this.frontEnd(path)
        .classesNamed(path, name)
        .find(({ nameSpan }) => nameSpan.start === start);
    const resourceKind: SummaryProvider["resourceKind"] = (id) => this.symbols.configured.resourceKind(id);
    const common = {
      checkers: ALL_CHECKERS,
      languageOf: (cfg: Cfg) => this.languageOf(cfg),
      borrowsArgument: (call: CallNode, at: number) => borrowsArgument(this, call, at),
      classOf,
      resourceKind,
      cleansUp,
      hints,
      extent,
      prefilters: this.prefilters,
      unknownChecksThrow: false,
    };
    if (depth === 0) {
      const last: SummaryProvider = { ...common, summary: () => undefined, prospects: () => NO_PROSPECTS };
      return [last, { ...last, unknownChecksThrow: true }];
    }
    const [deeper, deeperIfChecksThrow] = this.summaryProviderAt(depth - 1);
    const findProspects = (outline: FunctionOutline): Prospects => {
      const cfg = this.cfg(outline);
      return cfg ? prospectsOf(cfg, deeper, this.symbols) : NO_PROSPECTS;
    };
    const prospects = this.dependencies.table(
      (outline: FunctionOutline) => throughStore(this, `prospects ${depth}`, outline, () => findProspects(outline)),
      areEqual,
    );
    const usual = this.summariesWith(`summary ${depth}`, deeper, this.executions);
    const thrown = this.summariesWith(`if checks throw ${depth}`, deeperIfChecksThrow, this.executionsIfChecksThrow);
    const summaryProvider: SummaryProvider = {
      ...common,
      summary: usual,
      prospects: (outline) => prospects.get(outline),
    };
    const summary: SummaryProvider["summary"] = (outline) =>
      (usual(outline)?.hasUnknownCheck ? thrown(outline) : undefined) ?? usual(outline);
    const lent = (own: SummaryProvider, view: 0 | 1): SummaryProvider =>
      this.loans?.lendTo(own, (original) => original.providers[depth]?.[view]) ?? own;
    const ifThrown = { ...summaryProvider, summary, unknownChecksThrow: true };
    return (this.providers[depth] = [lent(summaryProvider, 0), lent(ifThrown, 1)]);
  }

  private summariesWith(
    kind: string,
    deeper: SummaryProvider,
    executions: EarlierExecutions,
  ): SummaryProvider["summary"] {
    const summarize = (outline: FunctionOutline): Summary | undefined => {
      const cfg = this.cfg(outline);
      const anchor = (span: Span): Span => (span.path === outline.span.path ? this.files.edits.anchor(span) : span);
      return cfg && executions.summarize(cfg, deeper, anchor);
    };
    const summaries = this.dependencies.table(
      (outline: FunctionOutline) => throughStore(this, kind, outline, () => summarize(outline)),
      areSameSummaries,
    );
    return (outline) => summaries.get(outline);
  }
}
