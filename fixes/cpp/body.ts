import type { FunctionFacts, Move, Project, RuleContext } from "../../analysis/api/database";
import { successors, Types, type Cfg, type Node, type Variable } from "../../analysis/api/ir";
import {
  encloses,
  fieldOf,
  flatMap,
  lex,
  namesIn,
  Unreadable,
  type FunctionOutline,
  type FunctionSyntax,
  type Span,
  type SyntaxNode,
  type Token,
} from "../../analysis/api/syntax";
import { conditionsAt, excludeEachOther, isCompiledWith } from "../edit/conditionals";
import { Layout } from "../edit/layout";
import { Names } from "../edit/names";
import { standardNamespace } from "../edit/standard-names";
import { covers, outwardFrom, readStatements, type Statement } from "../edit/statements";
import { refuse } from "../refusal";
import { expandSpecifiers, specifiersOf, type Specifiers } from "./specifiers";

/** For all the fixes of one function. Each acquisition takes an execution, whose moves are all kept. */
const MAX_MOVES = 500_000;

const layouts = new WeakMap<Project, Layout>();

/** The last one is kept, as the functions of a file are checked in a row. */
export function layoutOf(project: Project, path: string): Layout {
  const text = project.files.text.get(path) ?? "";
  const last = layouts.get(project);
  const layout = last?.path === path && last.text === text ? last : new Layout(project, path, text);
  layouts.set(project, layout);
  return layout;
}

interface Uses {
  readonly offsets: readonly number[];
  readonly indices: readonly number[];
}

/** One function as a fix sees it: its graph and its text, side by side. */
export class Body {
  readonly project: Project;
  readonly facts: FunctionFacts;
  readonly cfg: Cfg;
  readonly syntax: FunctionSyntax;
  readonly layout: Layout;
  readonly types: Types;
  /** The function's own braces. */
  readonly block: SyntaxNode;
  readonly statements: readonly Statement[];
  readonly locals: readonly Variable[];
  /** As the text spells them, in every `#if` branch. */
  readonly writtenTokens: readonly Token[];
  /** The names in the `#if` branches that some build compiles, and that were not read: those for ROCm, for one. */
  readonly unreadNames: readonly Token[];
  private readonly innermost: (Statement | undefined)[];
  private readonly gotos: readonly Node[];
  private readonly namesInUse: ReadonlySet<string>;
  private readonly moves = new Map<Node, readonly Move[] | undefined>();
  private readonly uses = new Map<string, Uses>();
  private movesLeft = MAX_MOVES;

  constructor({ project, facts }: Pick<RuleContext, "project" | "facts">) {
    const { cfg } = facts;
    const { path, start, end } = cfg.outline.span;
    [this.project, this.facts, this.cfg, this.syntax] = [project, facts, cfg, cfg.syntax];
    this.layout = layoutOf(project, path);
    this.types = new Types(project.symbols, { path, scope: cfg.outline.scope });
    this.block = cfg.role === "lambda" ? cfg.body : (cfg.body.children.at(-1) ?? cfg.body);
    this.statements = readStatements(cfg, this.layout.text);
    this.writtenTokens = lex(this.layout.text, { start, end });
    this.unreadNames = this.findUnreadNames();
    this.namesInUse = new Set([...this.writtenTokens, ...this.syntax.tokens].map(({ text }) => text));
    this.gotos = cfg.nodes.filter(({ instruction }) => instruction.kind === "goto");
    this.innermost = cfg.nodes.map(() => undefined);
    for (const one of this.statements) this.innermost.fill(one, one.entry.index, one.exit.index + 1);
    const declared = cfg.nodes.flatMap(({ instruction }) => {
      if (instruction.kind === "create") return instruction.variable;
      return instruction.kind === "assign" && instruction.target.kind === "variable" ? instruction.target.variable : [];
    });
    this.locals = [...new Set(declared)].filter((variable) => variable.declaration && variable.cfg === cfg);
  }

  private findUnreadNames(): Token[] {
    const { writtenTokens, layout, syntax, cfg } = this;
    if (!writtenTokens.some(({ kind }) => kind === "directive")) return [];
    const read = new Set(syntax.tokens.flatMap(({ site, outer }) => [site.start, outer.start]));
    const isInOtherBuild = (offset: number): boolean =>
      !isCompiledWith(layout.text, offset, cfg.outline.body.start) && !conditionsAt(layout.text, offset).get("0");
    return writtenTokens.filter(({ kind, start }) => kind === "name" && !read.has(start) && isInOtherBuild(start));
  }

  /** Whether a branch that was not read spells the name, in a build that also compiles the text at the offset. */
  isNamedUnread(name: string, offset: number): boolean {
    return this.unreadNames.some(
      ({ text, start }) => text === name && !excludeEachOther(this.layout.text, start, offset),
    );
  }

  /** A lambda's are those of its own head, too. */
  get specifiers(): Specifiers {
    const { project, cfg, syntax, layout } = this;
    const { words, hasUnresolved } = specifiersOf(project, cfg.outline);
    const lambda = cfg.role === "lambda" ? cfg.body.parent : undefined;
    const head = lambda ? lex(layout.text, { start: syntax.span(lambda).start, end: syntax.span(cfg.body).start }) : [];
    const own = expandSpecifiers(project, namesIn(head));
    return { words: new Set([...words, ...own.words]), hasUnresolved: hasUnresolved || own.hasUnresolved };
  }

  /** Where the text spells a word, and which tokens are that word once macros are expanded. */
  usesOf(word: string): Uses {
    const uses = this.uses.get(word) ?? {
      offsets: flatMap(this.writtenTokens, ({ text, start }) => (text === word ? start : [])),
      indices: flatMap(this.syntax.tokens, ({ text }, at) => (text === word ? at : [])),
    };
    this.uses.set(word, uses);
    return uses;
  }

  /** The standard library's namespace, as this function must spell it. */
  get std(): string {
    return standardNamespace(this.project, this.layout.path, this.cfg.outline.scope);
  }

  get hasLabels(): boolean {
    return this.gotos.length > 0;
  }

  get hasTooManyPaths(): boolean {
    return this.movesLeft <= 0;
  }

  movesAround(focus: Node): readonly Move[] {
    if (!this.moves.has(focus) && !this.hasTooManyPaths) {
      const moves = this.facts.movesAround(focus);
      this.moves.set(focus, moves);
      // The executions for its other acquisitions would be as long.
      this.movesLeft -= moves?.length ?? MAX_MOVES;
    }
    return this.moves.get(focus) ?? refuse("the function has too many paths");
  }

  newNames(): Names {
    const { path, start } = this.cfg.outline.span;
    return new Names(
      this.namesInUse,
      [...this.cfg.parameters, ...this.locals.filter(({ declaration }) => this.isWritten(declaration))].map(
        ({ name }) => name,
      ),
      (name) => this.project.macros.choice(path, name, start).candidates.length > 0,
    );
  }

  isWritten(node: SyntaxNode | undefined): node is SyntaxNode {
    return node !== undefined && this.syntax.isWritten(node);
  }

  textAt({ start, end }: Span): string {
    return this.layout.text.slice(start, end);
  }

  nodesOf({ entry, exit }: Pick<Statement, "entry" | "exit">): Node[] {
    return this.cfg.nodes.slice(entry.index, exit.index + 1);
  }

  /** The innermost statement that gives rise to the node. */
  around(node: Node): Statement | undefined {
    return this.innermost[node.index];
  }

  /** Like `around`, for a statement that is to be edited. */
  statementOf(node: Node): Statement {
    const statement = this.around(node);
    return statement && statement.form !== "opaque" ? statement : refuse("the statement cannot be edited");
  }

  declarationOf({ declaration }: Variable): Statement | undefined {
    return this.statements.find(({ syntax }) => syntax === declaration);
  }

  /** The block, loop or `if` at whose end a local variable ends. */
  scopeOf({ declaration, cfg, role }: Variable): SyntaxNode {
    if (!declaration || cfg !== this.cfg || role !== "local") return this.cfg.body;
    return this.scopeAround(declaration.type === "for_range_loop" ? declaration : declaration.parent);
  }

  /**
   * The block to whose end a declaration's handle is owed. One in a condition, as in `if (void* p = make())`, is null
   * outside the body.
   */
  blockOwing(declaration: SyntaxNode): SyntaxNode | undefined {
    const { parent, field } = declaration;
    const isCondition = parent?.type === "condition_clause" && field === "value";
    return (isCondition ? fieldOf(parent.parent, "consequence") : undefined) ?? parent;
  }

  /** The node itself if it opens a scope, or else the nearest around it that does. An `#if` opens none. */
  scopeAround(inner: SyntaxNode | undefined): SyntaxNode {
    let scope = inner;
    const opensScope = (node: SyntaxNode): boolean =>
      /^(?:compound|for|if|while|switch)_statement$|^for_range_loop$/.test(node.type) &&
      !this.layout.text.startsWith("#", this.syntax.token(node.first).outer.start);
    while (scope && !opensScope(scope)) scope = scope.parent;
    return scope ?? this.cfg.body;
  }

  /** Whether its name means this variable just before the statement, under every `#if`. */
  sees(statement: Statement, variable: Variable): boolean {
    const isDeclaredFor = ({ declaration }: Variable, block: SyntaxNode | undefined): boolean =>
      declaration !== undefined &&
      declaration.first < statement.syntax.first &&
      encloses(block ?? declaration, statement.syntax);
    const visible = this.locals.filter(
      (local) => local.name === variable.name && isDeclaredFor(local, this.scopeOf(local)),
    );
    if (!this.locals.includes(variable)) return visible.length === 0;
    const { declaration } = variable;
    const isClause = declaration?.type === "for_range_loop" || declaration?.parent?.type !== "compound_statement";
    return visible.at(-1) === variable && (isClause || isDeclaredFor(variable, declaration.parent));
  }

  /** Whether a `goto` or `case` enters the scope of something declared right after the statement. */
  isJumpedOver(statement: Statement): boolean {
    if (statement.block.type === "case_statement" || this.isNamedUnread("goto", statement.start)) return true;
    const blocks = outwardFrom(statement);
    // What an `#if` branch declares lasts to the end of the block around it.
    const outermost = blocks.find((one) => one.parent?.form !== "opaque" || !one.parent.parent) ?? statement;
    if (outermost.block.type === "case_statement") return true;
    const scope = { entry: statement.exit, exit: (outermost.siblings.at(-1) ?? outermost).exit };
    return this.isEnteredByJump(scope);
  }

  isEnteredByJump(range: Pick<Statement, "entry" | "exit">): boolean {
    return this.gotos.some((node) => node.next && covers(range, node.next) && !covers(range, node));
  }

  /** The try statement whose handlers an exception from the statement reaches first. */
  tryAround(statement: Statement): Statement | undefined {
    return outwardFrom(statement).find(
      ({ syntax }) => syntax.field === "body" && syntax.parent?.type === "try_statement",
    )?.parent;
  }

  /** Every node that can follow one of these, whether or not the executor went that way. */
  after(starts: Iterable<Node>, stopsAt: (node: Node) => boolean = () => false): Set<Node> {
    const found = new Set([...starts].flatMap(waysOn));
    for (const node of found) if (!stopsAt(node)) for (const next of waysOn(node)) found.add(next);
    return found;
  }
}

export function mayThrow({ instruction }: Node): boolean {
  return instruction.kind === "throw" || (instruction.kind === "call" && instruction.callee.kind !== "api");
}

/** Its successors, less the exception that a C function cannot throw. */
export function waysOn(node: Node): Node[] {
  return node.instruction.kind === "call" && !mayThrow(node) ? successors(node).slice(0, -1) : successors(node);
}

export function bodyOf(project: Project, outline: FunctionOutline): Body {
  try {
    return new Body({ project, facts: project.analyse(outline)[0] ?? refuse("the function cannot be read") });
  } catch (error) {
    if (error instanceof Unreadable) refuse("the function cannot be read");
    throw error;
  }
}
