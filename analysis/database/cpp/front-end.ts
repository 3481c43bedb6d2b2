import type { Table } from "../../base/memo";
import type { Span } from "../../base/source";
import { orUnreadable, readable, type Unreadable } from "../../base/unreadable";
import type { ResourceFacts } from "../../checkers/resources/losses";
import type { Hints } from "../../engine/context";
import { CPP } from "../../frontends/cpp/language";
import { lowerFunction } from "../../frontends/cpp/lower/function";
import { fieldsOverlapping } from "../../frontends/cpp/lower/union";
import { holdsUnresolvedCode } from "../../frontends/cpp/lower/unresolved-code";
import { normalise } from "../../frontends/cpp/preprocess/normalise";
import { preprocess } from "../../frontends/cpp/preprocess/preprocess";
import { fixedValueOf } from "../../frontends/cpp/resolve/constants";
import type { NamedScope } from "../../frontends/language";
import { isHeader } from "../../index/files";
import type { Cfg, Node } from "../../ir/cfg";
import { withLambdas } from "../../ir/search";
import { EXPECT_A_THROW } from "../../models/frameworks";
import { looksLikeMacro } from "../../models/words";
import { FunctionSyntax } from "../../syntax/function-syntax";
import { isDeviceCode } from "../../syntax/host-code";
import { lex } from "../../syntax/lexer";
import type { ClassOutline, FunctionOutline } from "../../syntax/outline-types";
import { place } from "../../syntax/placed-token";
import { touchesCuda } from "../cuda-files";
import type { FrontEnd, Member, SkippedFunction, UnreleasedMember } from "../front-end";
import type { Project } from "../project";
import { acquisitionsOutsideFunctions } from "./unrecognised-functions";

/** Each once. */
function spansOf(cfg: Cfg): Span[] {
  const spans = cfg.syntax.ownSpans();
  for (const { nodes } of withLambdas(cfg)) for (const { span } of nodes) spans.add(span);
  return [...spans];
}

/** For C and C++. */
export class CppFrontEnd implements FrontEnd {
  readonly language = CPP;
  parsedTokens = 0;
  private readonly tokensByFile = new Map<string, number>();
  private readonly finished = new Set<string>();
  private readonly syntaxes: Table<FunctionOutline, FunctionSyntax | Unreadable>;

  constructor(private readonly project: Project) {
    this.syntaxes = project.dependencies.table((outline, before) => orUnreadable(() => this.parse(outline, before)));
  }

  functions(path: string): FunctionOutline[] {
    const functions = touchesCuda(this.project, path) ? this.separateFunctions(path) : [];
    return functions.filter((outline) => !isDeviceCode(outline));
  }

  separateFunctions(path: string): readonly FunctionOutline[] {
    return this.project.files.outline.get(path).functions;
  }

  unrecognisedFunctions(path: string): SkippedFunction[] {
    return acquisitionsOutsideFunctions(this.project.files, path);
  }

  scopes(path: string): NamedScope[] {
    const { functions, classes } = this.project.files.outline.get(path);
    return [...functions, ...classes].map(({ scope, name, nameSpan, body }) => ({
      name: [...scope, name].filter(Boolean).join("::"),
      start: nameSpan.start,
      end: body.end,
    }));
  }

  parsedScopes(path: string): NamedScope[] {
    return this.scopes(path);
  }

  /** With no macro expanded. */
  countSyntaxErrors(path: string, text: string): number {
    const tokens = lex(text).flatMap((token) => (token.kind === "directive" ? [] : place(path, token)));
    return this.project.parsers.cpp.countErrors(normalise(tokens, false));
  }

  /** No other file calls a program or a test. */
  finishWith(path: string): void {
    const { files, dependencies } = this.project;
    const tokens = this.tokensByFile.get(path);
    if (isHeader(path) || tokens === undefined) return;
    const { functions } = files.outline.get(path);
    if (!functions.some(({ name }) => name === "main" || looksLikeMacro(name))) return;
    for (const outline of functions) {
      dependencies.forgetAbout(outline);
      files.edits.moveAlong(outline, () => []);
    }
    this.parsedTokens -= tokens;
    this.tokensByFile.delete(path);
    this.finished.add(path);
  }

  fileChanged(path: string): void {
    // Other results may still hold spans of what was freed, and nothing would move those.
    if (this.finished.delete(path)) this.project.store.outlines.forget(path);
  }

  matters(outline: FunctionOutline): boolean {
    return this.project.relevance.matters(outline);
  }

  hints(outline: FunctionOutline): Hints {
    return this.project.relevance.hints.get(outline);
  }

  textAround(outline: FunctionOutline): string {
    return this.project.files.textAround(outline);
  }

  lower(outline: FunctionOutline): Cfg {
    const cfg = lowerFunction(outline, readable(this.syntaxes.get(outline)), this.project.symbols);
    this.project.files.edits.moveAlong(outline, () => spansOf(cfg));
    return cfg;
  }

  isExpectedToAcquireNothing({ syntax }: Cfg, { syntax: call }: Node): boolean {
    if (!call) return false;
    const { outer } = syntax.token(call.first);
    const first = syntax.tokens.find((token) => token.outer.start === outer.start);
    return EXPECT_A_THROW.includes(first?.macro?.name ?? "");
  }

  classesNamed(path: string, name: string): ClassOutline[] {
    return this.project.files.typesNamed(path, name).filter((type) => "fields" in type);
  }

  cleansUp(owner: ClassOutline, field: string): boolean {
    return this.project.ownership.cleansUp(owner, field);
  }

  unreleasedMember(
    { owner, outline }: Cfg,
    { acquired: { kind, isPlacedByCallee } }: ResourceFacts,
    member: Member | undefined,
  ): UnreleasedMember | undefined {
    if (!member || isPlacedByCallee) return undefined;
    const { project } = this;
    const { symbols, ownership } = project;
    const isOwn = owner !== undefined && symbols.lineage(owner).includes(member.owner);
    const teardown = isOwn ? symbols.destructor(member.owner) : ownership.destroyFunction(member.owner, outline);
    const isReleased = (name: string): boolean => ownership.isReleasedSomewhere({ ...member, name }, outline);
    if ((!isOwn && !teardown) || [member.name, ...fieldsOverlapping(member.owner, member.name)].some(isReleased))
      return undefined;
    if (teardown && holdsUnresolvedCode(project.cfg(teardown))) return undefined;
    const outcomes = teardown && kind.livesInContext ? project.summaryProvider.summary(teardown)?.outcomes : undefined;
    return outcomes?.some(({ isTeardown }) => isTeardown)
      ? undefined
      : { owner: member.owner, field: member.name, teardown };
  }

  private parse(outline: FunctionOutline, before: FunctionSyntax | Unreadable | undefined): FunctionSyntax {
    const { files, macros, parsers } = this.project;
    const { path } = outline.span;
    // A macro's body sees every macro of its file, as it would where it is used.
    const isMacro = outline.specifiers.has("#define");
    const inFile = macros.lookupIn(path);
    const lookup: typeof inFile = (name, offset) =>
      isMacro && (name === outline.name || outline.parameters.some((parameter) => parameter.name === name))
        ? undefined
        : inFile(name, isMacro ? Number.MAX_SAFE_INTEGER : offset);
    const tokens = preprocess(files.textAround(outline), outline, lookup, files.isC(path), (name, offset) =>
      fixedValueOf(files, lookup(name, offset)),
    );
    // As after a key in white space or a comment.
    if (before instanceof FunctionSyntax && files.edits.hasMovedAlong(outline) && before.isMadeOf(tokens))
      return before;
    this.parsedTokens += tokens.length;
    this.tokensByFile.set(path, (this.tokensByFile.get(path) ?? 0) + tokens.length);
    const syntax = new FunctionSyntax(tokens, parsers.cpp.parseBlock(tokens));
    files.edits.moveAlong(outline, () => [...syntax.ownSpans()]);
    return syntax;
  }
}
