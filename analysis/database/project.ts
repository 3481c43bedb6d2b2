import areEqual from "fast-deep-equal/es6";
import { Dependencies, type Table } from "../base/memo";
import { NO_SETTINGS, type Settings } from "../base/settings";
import type { SourceReader, Span } from "../base/source";
import { orUnreadable, readable, Unreadable } from "../base/unreadable";
import type { FunctionFacts } from "../checkers/function-facts";
import { CHECKERS } from "../checkers/registry";
import { EarlierExecutions } from "../checkers/reuse";
import { CALL_DEPTH, extentOf, type ClassSummary, type Extent, type SummaryProvider } from "../engine/context";
import { areSameSummaries } from "../engine/summary-form";
import type { Summary } from "../engine/summary-types";
import { lowerFunction } from "../frontends/cpp/lower/function";
import { preprocess } from "../frontends/cpp/preprocess/preprocess";
import { Macros } from "../frontends/cpp/resolve/macros";
import { Symbols } from "../frontends/cpp/resolve/symbols";
import { configuredMacros } from "../frontends/cpp/resolve/well-known-macros";
import { isPythonClass, isPythonFunction } from "../frontends/python/definitions";
import { FileStore } from "../index/file-store";
import { Files, isHeader } from "../index/files";
import type { Cfg } from "../ir/cfg";
import { withLambdas } from "../ir/search";
import { ConfiguredFunctions } from "../models/configured";
import { looksLikeMacro } from "../syntax/declarators";
import { FunctionSyntax } from "../syntax/function-syntax";
import type { ClassOutline, FunctionOutline } from "../syntax/outline-types";
import type { Parsers } from "../syntax/parsers";
import { Ownership } from "./ownership";
import { NO_PROSPECTS, prospectsOf } from "./prospects";
import { cleansUp as cleansUpInPython } from "./python/ownership";
import { PythonProject } from "./python/project";
import { Relevance } from "./relevance";
import { Trial } from "./trial";

/**
 * What a scan reads before it forgets: about a byte for a character, 5 if it is outlined, and 350 for a token with its
 * graph and summaries. Too low reads the common callees again and again.
 */
const [MAX_READ_LENGTH, MAX_OUTLINED_LENGTH, MAX_PARSED_TOKENS] = [20_000_000, 6_000_000, 750_000];

const ALL_CHECKERS = Object.values(CHECKERS);

/** Each once. */
function spansOf(cfg: Cfg): Span[] {
  const spans = cfg.syntax.ownSpans();
  for (const { nodes } of withLambdas(cfg)) for (const { span } of nodes) spans.add(span);
  return [...spans];
}

/** Everything that is known of a project, found on demand and kept until what it was read from changes. */
export class Project {
  readonly dependencies: Dependencies;
  readonly files: Files;
  readonly macros: Macros;
  readonly symbols: Symbols;
  readonly ownership: Ownership;
  readonly relevance: Relevance;
  readonly python: PythonProject;
  readonly summaryProvider: SummaryProvider;
  readonly prefilters: boolean;
  private readonly ifChecksThrow: SummaryProvider;
  /** By file. */
  private readonly parsedTokens = new Map<string, number>();
  private readonly finished = new Set<string>();
  private readonly executions: EarlierExecutions;
  private readonly executionsIfChecksThrow: EarlierExecutions;
  private readonly syntaxes: Table<FunctionOutline, FunctionSyntax | Unreadable>;
  private readonly cfgs: Table<FunctionOutline, Cfg | Unreadable>;
  private readonly facts: Table<FunctionOutline, FunctionFacts[] | Unreadable>;
  private readonly extents: Table<FunctionOutline, Extent>;

  constructor(
    private readonly reader: SourceReader,
    readonly parsers: Parsers,
    readonly root: string,
    readonly settings: Settings = NO_SETTINGS,
    readonly store = new FileStore(reader),
    private trial?: Trial,
  ) {
    const dependencies = (this.dependencies = new Dependencies(reader.isFinal ? store.results : undefined));
    this.prefilters = settings.prefilters ?? true;
    this.files = new Files(reader, dependencies, settings.includePaths, store);
    this.macros = new Macros(this.files, dependencies, configuredMacros(settings.checks));
    this.symbols = new Symbols(this.files, dependencies, new ConfiguredFunctions(settings));
    this.ownership = new Ownership(this, dependencies);
    this.relevance = new Relevance(this, dependencies);
    this.python = new PythonProject(this);
    this.executions = new EarlierExecutions(reader.isFinal === true);
    this.executionsIfChecksThrow = new EarlierExecutions(reader.isFinal === true);
    this.syntaxes = dependencies.table((outline, before) => orUnreadable(() => this.parse(outline, before)));
    this.cfgs = dependencies.table((outline) => orUnreadable(() => this.lower(outline)));
    this.facts = dependencies.table((outline) => orUnreadable(() => this.findFacts(outline)));
    this.extents = dependencies.table(extentOf);
    [this.summaryProvider, this.ifChecksThrow] = this.summaryProviderAt(CALL_DEPTH);
  }

  /** For a scan, before a file: this project, or one that has forgotten what is no longer in use. */
  keptSmall(next: string): Project {
    const parsedTokens = [...this.parsedTokens.values()].reduce((sum, count) => sum + count, this.python.parsedTokens);
    const isPastPython = this.python.parsedTokens > 0 && !this.files.isPython(next);
    const { outlines, directives } = this.store;
    const isFull =
      outlines.freshLength >= MAX_OUTLINED_LENGTH ||
      directives.freshLength >= MAX_READ_LENGTH ||
      parsedTokens >= MAX_PARSED_TOKENS;
    if (!isFull && !isPastPython) return this;
    this.store.sweep(this.files.edited);
    return new Project(this.reader, this.parsers, this.root, this.settings, this.store, this.trial);
  }

  /** Gives what `inspect` finds in the project as it would be if these files had these texts. */
  withTexts<Result>(texts: ReadonlyMap<string, string>, inspect: (patched: Project) => Result): Result {
    this.trial ??= new Trial(
      this.reader,
      this.store,
      (reader, store) => new Project(reader, this.parsers, this.root, this.settings, store),
    );
    return this.trial.run(texts, inspect);
  }

  /** For a scan, after a file: frees what was made of it, if it is a program or a test, which no other file calls. */
  finishWith(path: string): void {
    if (this.files.isPython(path)) return this.python.finishWith(path);
    if (isHeader(path) || !this.parsedTokens.has(path)) return;
    const { functions } = this.files.outline.get(path);
    if (!functions.some(({ name }) => name === "main" || looksLikeMacro(name))) return;
    for (const outline of functions) {
      this.dependencies.forgetAbout(outline);
      this.files.edits.moveAlong(outline, () => []);
    }
    this.parsedTokens.delete(path);
    this.finished.add(path);
  }

  /** The file's text changed, or it was added or deleted. */
  fileChanged(path: string): void {
    // Other results may still hold spans of what was freed, and nothing would move those.
    if (this.finished.delete(path)) this.store.outlines.forget(path);
    this.files.changed(path);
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
    const owner = cfg.role === "constructor" && !isPythonFunction(cfg.outline) ? cfg.owner : undefined;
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

  private lower(outline: FunctionOutline): Cfg {
    if (isPythonFunction(outline)) return this.python.lower(outline);
    const syntax = readable(this.syntaxes.get(outline));
    const cfg = lowerFunction(outline, syntax, this.symbols);
    this.files.edits.moveAlong(outline, () => spansOf(cfg));
    return cfg;
  }

  private parse(outline: FunctionOutline, before: FunctionSyntax | Unreadable | undefined): FunctionSyntax {
    const { path } = outline.span;
    // A macro's body sees every macro of its file, as it would where it is used.
    const isMacro = outline.specifiers.has("#define");
    const inFile = this.macros.lookupIn(path);
    const lookup: typeof inFile = (name, offset) =>
      isMacro && (name === outline.name || outline.parameters.some((parameter) => parameter.name === name))
        ? undefined
        : inFile(name, isMacro ? Number.MAX_SAFE_INTEGER : offset);
    const tokens = preprocess(this.files.textAround(outline), outline, lookup, this.files.isC(path));
    // As after a key in white space or a comment.
    if (before instanceof FunctionSyntax && this.files.edits.hasMovedAlong(outline) && before.isMadeOf(tokens))
      return before;
    this.parsedTokens.set(path, (this.parsedTokens.get(path) ?? 0) + tokens.length);
    const syntax = new FunctionSyntax(tokens, this.parsers.cpp.parseBlock(tokens));
    this.files.edits.moveAlong(outline, () => [...syntax.ownSpans()]);
    return syntax;
  }

  private summaryProviderAt(depth: number): [usual: SummaryProvider, ifChecksThrow: SummaryProvider] {
    const cleansUp: SummaryProvider["cleansUp"] = (owner, field) =>
      isPythonClass(owner) ? cleansUpInPython(this, owner, field) : this.ownership.cleansUp(owner, field);
    const hints: SummaryProvider["hints"] = (outline) =>
      isPythonFunction(outline) ? this.python.hints.get(outline) : this.relevance.hints.get(outline);
    const extent: SummaryProvider["extent"] = (outline) => this.extents.get(outline);
    const classOf: SummaryProvider["classOf"] = ({ name, nameSpan: { path, start } }) => {
      const classes = this.files.isPython(path)
        ? [...(this.python.readable(path)?.classes.values() ?? [])]
        : this.files.typesNamed(path, name);
      return classes.find((one): one is ClassOutline => "nameSpan" in one && one.nameSpan.start === start);
    };
    const resourceKind: SummaryProvider["resourceKind"] = (id) => this.symbols.configured.resourceKind(id);
    const common = {
      checkers: ALL_CHECKERS,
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
    const prospects = this.dependencies.table((outline: FunctionOutline) => {
      const cfg = this.cfg(outline);
      return cfg ? prospectsOf(cfg, deeper, this.symbols) : NO_PROSPECTS;
    }, areEqual);
    const usual = this.summariesWith(deeper, this.executions);
    const thrown = this.summariesWith(deeperIfChecksThrow, this.executionsIfChecksThrow);
    const summaryProvider: SummaryProvider = {
      ...common,
      summary: usual,
      prospects: (outline) => prospects.get(outline),
    };
    const summary: SummaryProvider["summary"] = (outline) =>
      (usual(outline)?.hasUnknownCheck ? thrown(outline) : undefined) ?? usual(outline);
    return [summaryProvider, { ...summaryProvider, summary, unknownChecksThrow: true }];
  }

  private summariesWith(deeper: SummaryProvider, executions: EarlierExecutions): SummaryProvider["summary"] {
    const summaries = this.dependencies.table((outline: FunctionOutline): Summary | undefined => {
      const cfg = this.cfg(outline);
      const anchor = (span: Span): Span => (span.path === outline.span.path ? this.files.edits.anchor(span) : span);
      return cfg && executions.summarize(cfg, deeper, anchor);
    }, areSameSummaries);
    return (outline) => summaries.get(outline);
  }
}
