import { extended, flatMap } from "../base/collections";
import type { Span } from "../base/source";
import { closing, findOutside, isBalanced, splitAtCommas } from "./brackets";
import { CppFunction, Wording, type Outline } from "./cpp-function";
import { readDeclared, readType, readVariables, type Declared } from "./declarators";
import { flattenBranches } from "./flatten";
import { lexFolded } from "./folding";
import {
  endsInRequiresExpression,
  readClassHead,
  readFunctionHead,
  readLambdaHead,
  templateFlags,
  type FunctionHead,
} from "./heads";
import { lex, type Token } from "./lexer";
import type { ClassOutline, Prototype } from "./outline-types";

interface Scope {
  readonly names: readonly string[];
  readonly owner: ClassOutline | undefined;
  readonly isInternal: boolean;
  readonly isTypedef: boolean;
  readonly isUnion?: boolean;
}

/** Each scope lists those around it, so endless nesting would cost its square. */
const MAX_SCOPE_NAMES = 32;
export const LAMBDA_NAME = "(lambda)";
/** With those of Qt, as in `public slots:`. */
const ACCESS = new Set(["public", "private", "protected", "slots", "signals", "Q_SLOTS", "Q_SIGNALS"]);

/** Finds functions and classes without parsing, so that only those that matter are parsed, each on its own. */
export function readOutline(path: string, text: string): Outline {
  return readFolded(path, text, lexFolded(text));
}

/** Those of its outline, in half the time, as the insides of classes are passed over too. */
export function readGlobals(path: string, text: string): Declared[] {
  return readFolded(path, text, lexFolded(text, { foldsClasses: true })).globals;
}

function readFolded(path: string, text: string, tokens: readonly Token[]): Outline {
  const folded = new OutlineReader(path, text, tokens);
  return (folded.bracesMatch ? folded : new OutlineReader(path, text, lex(text))).read();
}

class OutlineReader {
  private readonly outline: Omit<Outline, "isWellBracketed"> = {
    functions: [],
    classes: [],
    aliases: [],
    prototypes: [],
    globals: [],
  };
  private readonly tokens: readonly Token[];
  private readonly unusualOpenings: ReadonlySet<Token>;
  private readonly parameter = this.bySpelling(readDeclared);
  private readonly type = this.bySpelling(readType);
  private readonly specifiers = new Map<string, ReadonlySet<string>>();
  private readonly scopes: Scope[] = [];
  private scope: Scope = { names: [], owner: undefined, isInternal: false, isTypedef: false };
  readonly bracesMatch: boolean;
  private parenthesesClose = true;

  constructor(
    private readonly path: string,
    private readonly text: string,
    tokens: readonly Token[],
  ) {
    ({ tokens: this.tokens, unusualOpenings: this.unusualOpenings } = flattenBranches(tokens));
    this.bracesMatch = isBalanced(this.tokens.filter((token) => token.text === "{" || token.text === "}"));
  }

  read(): Outline {
    const { tokens } = this;
    let start = 0;
    for (let at = 0; at < tokens.length; at++) {
      const { text } = tokens[at] as Token;
      if (text === "(") {
        at = this.endOfParentheses(at);
        continue;
      }
      if (text === ";") this.declaration(tokens.slice(start, at));
      else if (text === "}") at = this.leaveScope(at);
      else if (text === "{") {
        const end = this.block(tokens.slice(start, at), at);
        if (end === undefined) {
          at = this.endOfBody(at, at);
          continue;
        }
        at = end;
      } else if (text !== ":" || !ACCESS.has(tokens[at - 1]?.text ?? "") || tokens[at + 1]?.kind === "number") continue;
      start = at + 1;
    }
    return extended(this.outline, { isWellBracketed: this.bracesMatch && this.parenthesesClose });
  }

  /** A half-typed parameter list must not swallow the functions below it. */
  private endOfParentheses(open: number): number {
    const close = closing(this.tokens, open);
    this.parenthesesClose &&= close >= 0;
    return Math.max(open, close);
  }

  private indentAt(index: number): number {
    while (index > 0 && !this.tokens[index]?.startsLine) index--;
    const start = this.tokens[index]?.start ?? 0;
    return start - this.text.lastIndexOf("\n", start - 1) - 1;
  }

  /** While a brace is missing or extra somewhere in the file, indentation tells better where a body ends. */
  private endOfBody(open: number, name: number): number {
    const { tokens } = this;
    const matched = closing(tokens, open);
    if (this.bracesMatch || !tokens[open + 1]?.startsLine) return matched < 0 ? open : matched;
    const indent = this.indentAt(name);
    for (let at = open + 1; at < tokens.length; at++) {
      if (!tokens[at]?.startsLine || tokens[at + 1]?.text === ":" || this.indentAt(at) > indent) continue;
      return tokens[at]?.text === "}" ? at : at - 1;
    }
    return tokens.length - 1;
  }

  /** Returns the index of the last token used, or undefined if the braces are part of a longer declaration. */
  private block(head: readonly Token[], open: number): number | undefined {
    const namespace = findOutside(head, (text) => text === "namespace");
    const isLinkage = head.at(-2)?.text === "extern" && head.at(-1)?.kind === "string";
    if (namespace >= 0 || isLinkage || (head.length === 1 && head[0]?.text === "export")) {
      const names = namespace < 0 ? [] : readType(head.slice(namespace + 1)).name;
      const isInternal = this.scope.isInternal || (namespace >= 0 && names.length === 0);
      this.enterScope({ names: [...this.scope.names, ...names], owner: undefined, isInternal, isTypedef: false });
      return open;
    }
    if (endsInRequiresExpression(head)) return undefined;
    const functionHead = readFunctionHead(head);
    if (functionHead && findOutside(head.slice(functionHead.close), (text) => text === "=" || text === ".") < 0) {
      const last = head.at(-1) as Token;
      const initializesMember = functionHead.colon >= 0 && (last.kind === "name" || last.text === ">");
      return initializesMember ? undefined : this.function(head, functionHead, open);
    }
    const classHead = readClassHead(head);
    if (!classHead) return undefined;
    const brace = this.tokens[open] as Token;
    const owner: ClassOutline = {
      name: classHead.name.at(-1) ?? "",
      scope: [...this.scope.names, ...classHead.name.slice(0, -1)],
      nameSpan: this.span(classHead.nameToken ?? brace),
      body: this.span(brace),
      bases: classHead.bases,
      fields: [],
      prototypes: [],
    };
    this.outline.classes.push(owner);
    const isTypedef = head.some(({ text }) => text === "typedef");
    const isUnion = findOutside(head, (text) => text === "union") >= 0;
    this.enterScope({ ...this.scope, names: [...this.scope.names, ...classHead.name], owner, isTypedef, isUnion });
    return open;
  }

  private enterScope(scope: Scope): void {
    this.scopes.push(this.scope);
    this.scope = { ...scope, names: scope.names.slice(-MAX_SCOPE_NAMES) };
  }

  private leaveScope(close: number): number {
    const { owner, isTypedef, isUnion } = this.scope;
    this.scope = this.scopes.pop() ?? this.scope;
    if (!owner) return close;
    owner.body = { ...owner.body, end: (this.tokens[close] as Token).end };
    if (isUnion) owner.unions = [owner.fields.map(({ name }) => name)];
    let end = close + 1;
    while (end < this.tokens.length && !/^[;{}(]$/.test(this.tokens[end]?.text ?? "")) end++;
    if (this.tokens[end]?.text !== ";") return close;
    const declarators = this.tokens.slice(close + 1, end);
    if (owner.name === "") {
      // The members of an anonymous struct or union belong to the class around it.
      const outer = declarators.length === 0 ? this.scope.owner : undefined;
      outer?.fields.push(...owner.fields);
      if (outer && owner.unions) outer.unions = [...(outer.unions ?? []), ...owner.unions];
      owner.name =
        (isTypedef && declarators.find(({ kind }) => kind === "name")?.text) ||
        `unnamed@${this.outline.classes.lastIndexOf(owner)}`;
    }
    const variables = readVariables([{ kind: "name", text: owner.name }, ...declarators]);
    if (!isTypedef) (this.scope.owner?.fields ?? this.outline.globals).push(...variables);
    else for (const { name, type } of variables) this.outline.aliases.push({ name, type, scope: this.scope.names });
    return end;
  }

  private function(head: readonly Token[], parts: FunctionHead, open: number): number {
    const { tokens } = this;
    const nameAt = open - head.length + parts.nameStart;
    const first = head.at(-1)?.text === "try" ? open - 1 : open;
    let end = this.endOfBody(open, nameAt);
    while (tokens[end + 1]?.text === "catch") {
      const handler = this.endOfParentheses(end + 2) + 1;
      if (tokens[handler]?.text !== "{") break;
      end = this.endOfBody(handler, handler);
    }
    const prototype = this.prototype(head, parts);
    const colon = head[parts.colon];
    const arrow = head.findIndex(({ text }, index) => index > parts.close && text === "->");
    const name = head[parts.nameStart] as Token;
    this.scope.owner?.prototypes.push(prototype);
    const frame = {
      name: prototype.name,
      parameters: prototype.parameters,
      specifiers: prototype.specifiers,
      scope: parts.qualifiers.length > 0 ? this.scope.names.concat(parts.qualifiers) : this.scope.names,
      enclosingClass: prototype.specifiers.has("friend") ? undefined : this.scope.owner,
      nameSpan: this.span(name, head[parts.open - 1]),
      span: this.span(name, tokens[end]),
      returnType: this.type(arrow < 0 || colon ? head.slice(0, parts.nameStart) : head.slice(arrow + 1)),
      variadic: head.slice(parts.open, parts.close).some(({ text }) => text === "..."),
      flags: templateFlags(head, parts),
      initializers: colon && { path: this.path, start: colon.end, end: (tokens[first] as Token).start },
      body: this.span(tokens[first] as Token, tokens[end]),
      isInternal: this.scope.isInternal || (!this.scope.owner && prototype.specifiers.has("static")),
      unusual: this.unusualOpenings.has(tokens[open] as Token),
    };
    const wording = new Wording(this.text, colon ? head.slice(parts.colon) : [], tokens.slice(open, end));
    this.outline.functions.push(new CppFunction(frame, wording));
    return end;
  }

  private prototype(head: readonly Token[], { name, nameStart, open, close, colon }: FunctionHead): Prototype {
    const list = head.slice(open + 1, close);
    const parameters =
      list.length === 1 && list[0]?.text === "void" ? [] : splitAtCommas(list).map((words) => this.parameter(words));
    const around = [...head.slice(0, nameStart), ...head.slice(close, colon < 0 ? undefined : colon)];
    const names = flatMap(around, ({ kind, text }) => (kind === "name" ? text : []));
    const spelling = names.join();
    const specifiers = this.specifiers.get(spelling) ?? new Set(names);
    this.specifiers.set(spelling, specifiers);
    return { name, parameters, specifiers };
  }

  /** Generated headers spell the same parameters and types thousands of times. */
  private bySpelling<Value>(read: (words: readonly Token[]) => Value): (words: readonly Token[]) => Value {
    const known = new Map<string, Value>();
    return (words) => {
      const spelling = this.text.slice(words[0]?.start ?? 0, words.at(-1)?.end ?? 0);
      const value = known.get(spelling) ?? read(words);
      known.set(spelling, value);
      return value;
    };
  }

  private declaration(words: readonly Token[]): void {
    const { owner, names: scope } = this.scope;
    const keyword = findOutside(words, (text) => text === "using" || text === "typedef");
    if (words[keyword]?.text === "using") {
      const [name, equals, ...type] = words.slice(keyword + 1);
      if (name && equals?.text === "=") this.outline.aliases.push({ name: name.text, scope, type: this.type(type) });
    } else if (keyword >= 0) {
      for (const { name, type } of readVariables(words.slice(keyword + 1))) {
        this.outline.aliases.push({ name, scope, type });
      }
    } else {
      const parts = readFunctionHead(words);
      if (parts) (owner ?? this.outline).prototypes.push(this.prototype(words, parts));
      else if (words[0]?.text !== "friend") (owner?.fields ?? this.outline.globals).push(...readVariables(words));
      this.lambdas(words);
    }
  }

  /** Lambdas outside any function, as in `REGISTER("name").set_body([](…) {…});`. */
  private lambdas(words: readonly Token[]): void {
    for (let at = 0; at < words.length; at++) {
      const head = words[at]?.text === "]" ? readLambdaHead(words, at) : undefined;
      const end = head ? closing(words, head.brace) : -1;
      if (!head || end < 0) continue;
      const { parameters, trailer, brace: open } = head;
      const start = words[at] as Token;
      const frame = {
        name: LAMBDA_NAME,
        scope: this.scope.names,
        enclosingClass: this.scope.owner,
        nameSpan: this.span(start),
        span: this.span(start, words[end]),
        returnType: readType(trailer),
        parameters: splitAtCommas(parameters).map(readDeclared),
        variadic: false,
        initializers: undefined,
        body: this.span(words[open] as Token, words[end]),
        specifiers: new Set<string>(),
        isInternal: true,
        unusual: false,
      };
      this.outline.functions.push(new CppFunction(frame, new Wording(this.text, [], words.slice(open, end))));
      at = end;
    }
  }

  private span(first: Token, last: Token = first): Span {
    return { path: this.path, start: first.start, end: last.end };
  }
}
