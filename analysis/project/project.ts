import areEqual from "fast-deep-equal/es6";
import { ConfiguredFunctions } from "../catalog/configured";
import type { Graph } from "../flow/graph";
import { lowerFunction } from "../flow/lower-function";
import { withLambdas } from "../flow/search";
import { Dependencies, type Table } from "../memo";
import type { Parsers } from "../parsers";
import { isPythonClass, isPythonFunction } from "../python/definitions";
import { cleansUp as cleansUpInPython } from "../python/ownership";
import { PythonProject } from "../python/project";
import { NO_SETTINGS, type Settings } from "../settings";
import type { SourceReader, Span } from "../source";
import { looksLikeMacro } from "../syntax/declarators";
import { FunctionSyntax } from "../syntax/function-syntax";
import type { FunctionOutline } from "../syntax/outline-types";
import { prepare } from "../syntax/prepare";
import { orUnreadable, readable, Unreadable } from "../syntax/unreadable";
import { CALL_DEPTH, extentOf, type Extent, type Knowledge } from "../walk/context";
import type { ClassKnowledge } from "../walk/examine";
import type { FunctionFacts } from "../walk/function-facts";
import { EarlierWalks } from "../walk/reuse";
import { areSameSummaries } from "../walk/summary-form";
import type { Summary } from "../walk/summary-types";
import { FileStore } from "./file-store";
import { Files, isHeader } from "./files";
import { Macros } from "./macros";
import { Ownership } from "./ownership";
import { NO_PROSPECTS, prospectsOf } from "./prospects";
import { Relevance } from "./relevance";
import { Symbols } from "./symbols";
import { Trial } from "./trial";
import { configuredMacros } from "./well-known-macros";

/**
 * What a scan reads before it forgets: about a byte for a character, 5 if it is outlined, and 350 for a token with its
 * graph and summaries. Too low reads the common callees again and again.
 */
const [MAX_READ_LENGTH, MAX_OUTLINED_LENGTH, MAX_PARSED_TOKENS] = [20_000_000, 6_000_000, 750_000];

/** Each once. */
function spansOf(graph: Graph): Span[] {
  const spans = graph.syntax.ownSpans();
  for (const { nodes } of withLambdas(graph)) for (const { span } of nodes) spans.add(span);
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
  readonly knowledge: Knowledge;
  readonly prefilters: boolean;
  private readonly ifChecksThrow: Knowledge;
  /** By file. */
  private readonly parsedTokens = new Map<string, number>();
  private readonly finished = new Set<string>();
  private readonly walks: EarlierWalks;
  private readonly walksIfChecksThrow: EarlierWalks;
  private readonly syntaxes: Table<FunctionOutline, FunctionSyntax | Unreadable>;
  private readonly graphs: Table<FunctionOutline, Graph | Unreadable>;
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
    this.walks = new EarlierWalks(reader.isFinal === true);
    this.walksIfChecksThrow = new EarlierWalks(reader.isFinal === true);
    this.syntaxes = dependencies.table((outline, before) => orUnreadable(() => this.parse(outline, before)));
    this.graphs = dependencies.table((outline) => orUnreadable(() => this.lower(outline)));
    this.facts = dependencies.table((outline) => orUnreadable(() => this.findFacts(outline)));
    this.extents = dependencies.table(extentOf);
    [this.knowledge, this.ifChecksThrow] = this.knowledgeAt(CALL_DEPTH);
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

  graph(outline: FunctionOutline): Graph | undefined {
    const graph = this.graphs.get(outline);
    return graph instanceof Unreadable ? undefined : graph;
  }

  /** Throws `Unreadable`. */
  readableGraph(outline: FunctionOutline): Graph {
    return readable(this.graphs.get(outline));
  }

  /** The facts of a function, then of its lambdas. Throws `Unreadable`. */
  examine(outline: FunctionOutline): FunctionFacts[] {
    return readable(this.facts.get(outline));
  }

  /** The facts of one function or lambda as they would be if every unknown check threw. Throws `Unreadable`. */
  examineIfChecksThrow(graph: Graph): FunctionFacts {
    return this.walksIfChecksThrow.examine(graph, this.ifChecksThrow, this.classKnowledgeFor(graph));
  }

  private classKnowledgeFor(graph: Graph): ClassKnowledge | undefined {
    const owner = graph.role === "constructor" && !isPythonFunction(graph.outline) ? graph.owner : undefined;
    if (!owner) return undefined;
    const destructor = this.symbols.destructor(owner);
    return { lessons: this.ownership.lessons.get(owner), destructor: destructor && this.knowledge.summary(destructor) };
  }

  private findFacts(outline: FunctionOutline): FunctionFacts[] {
    const graph = this.readableGraph(outline);
    const ofLambdas = ({ lambdas }: Graph): FunctionFacts[] =>
      lambdas.flatMap((lambda) => [this.walks.examine(lambda, this.knowledge), ...ofLambdas(lambda)]);
    return [this.walks.examine(graph, this.knowledge, this.classKnowledgeFor(graph)), ...ofLambdas(graph)];
  }

  private lower(outline: FunctionOutline): Graph {
    if (isPythonFunction(outline)) return this.python.lower(outline);
    const syntax = readable(this.syntaxes.get(outline));
    const graph = lowerFunction(outline, syntax, this.symbols);
    this.files.edits.moveAlong(outline, () => spansOf(graph));
    return graph;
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
    const tokens = prepare(this.files.textAround(outline), outline, lookup, this.files.isC(path));
    // As after a key in white space or a comment.
    if (before instanceof FunctionSyntax && this.files.edits.hasMovedAlong(outline) && before.isMadeOf(tokens))
      return before;
    this.parsedTokens.set(path, (this.parsedTokens.get(path) ?? 0) + tokens.length);
    const syntax = new FunctionSyntax(tokens, this.parsers.cpp.parseBlock(tokens));
    this.files.edits.moveAlong(outline, () => [...syntax.ownSpans()]);
    return syntax;
  }

  private knowledgeAt(depth: number): [usual: Knowledge, ifChecksThrow: Knowledge] {
    const cleansUp: Knowledge["cleansUp"] = (owner, field) =>
      isPythonClass(owner) ? cleansUpInPython(this, owner, field) : this.ownership.cleansUp(owner, field);
    const hints: Knowledge["hints"] = (outline) =>
      isPythonFunction(outline) ? this.python.hints.get(outline) : this.relevance.hints.get(outline);
    const extent: Knowledge["extent"] = (outline) => this.extents.get(outline);
    const common = { cleansUp, hints, extent, prefilters: this.prefilters, unknownChecksThrow: false };
    if (depth === 0) {
      const last: Knowledge = { ...common, summary: () => undefined, prospects: () => NO_PROSPECTS };
      return [last, { ...last, unknownChecksThrow: true }];
    }
    const [deeper, deeperIfChecksThrow] = this.knowledgeAt(depth - 1);
    const prospects = this.dependencies.table((outline: FunctionOutline) => {
      const graph = this.graph(outline);
      return graph ? prospectsOf(graph, deeper, this.symbols) : NO_PROSPECTS;
    }, areEqual);
    const usual = this.summariesWith(deeper, this.walks);
    const thrown = this.summariesWith(deeperIfChecksThrow, this.walksIfChecksThrow);
    const knowledge: Knowledge = { ...common, summary: usual, prospects: (outline) => prospects.get(outline) };
    const summary: Knowledge["summary"] = (outline) =>
      (usual(outline)?.hasUnknownCheck ? thrown(outline) : undefined) ?? usual(outline);
    return [knowledge, { ...knowledge, summary, unknownChecksThrow: true }];
  }

  private summariesWith(deeper: Knowledge, walks: EarlierWalks): Knowledge["summary"] {
    const summaries = this.dependencies.table((outline: FunctionOutline): Summary | undefined => {
      const graph = this.graph(outline);
      const anchor = (span: Span): Span => (span.path === outline.span.path ? this.files.edits.anchor(span) : span);
      return graph && walks.summarize(graph, deeper, anchor);
    }, areSameSummaries);
    return (outline) => summaries.get(outline);
  }
}
