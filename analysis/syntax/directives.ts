import type { Span } from "../base/source";
import { ConditionStack, readConditional } from "./conditions";
import { functionAliasesIn, type FunctionAlias } from "./function-aliases";
import { lex, type Token } from "./lexer";

export interface Include {
  readonly target: string;
  readonly quoted: boolean;
  readonly span: Span;
  /** How many conditionals enclose it, an include guard among them. */
  readonly depth: number;
  /** Only a build with ROCm has it. */
  readonly isForRocm: boolean;
}

export interface MacroToken extends Token {
  /** Shared by all that the token expands to. */
  readonly spelled: Span;
}

export interface Macro {
  readonly name: string;
  /** Undefined for an object-like macro. A variadic one ends with the name of its variable part. */
  readonly parameters: readonly string[] | undefined;
  readonly variadic: boolean;
  readonly body: readonly MacroToken[];
  /** The whole directive. */
  readonly span: Span;
  /** It is in a branch that the usual build leaves out. */
  readonly unusual: boolean;
  /** Only a build with ROCm has it. */
  readonly isForRocm: boolean;
  /** It stands in for a definition that was not found, which may end in a brace and so need no semicolon after it. */
  readonly isStandIn?: boolean;
  /** Where an `#undef` ends it in its own file. */
  undefinedAt: number;
}

export interface Directives {
  readonly includes: readonly Include[];
  readonly macros: ReadonlyMap<string, readonly Macro[]>;
}

function readMacro(
  path: string,
  text: string,
  directive: Token,
  { unusual, isForRocm }: ConditionStack,
): Macro | undefined {
  const [, , name, ...rest] = lex(text, { start: directive.start, end: directive.end, insideDirective: true });
  if (name?.kind !== "name") return undefined;
  const span = { path, start: directive.start, end: directive.end };
  const macro = (parameters: string[] | undefined, variadic: boolean, first: number): Macro => {
    const body = rest.slice(first).map(({ kind, text, start, end }): MacroToken => {
      return { kind, text, start, end, startsLine: false, spelled: { path, start, end } };
    });
    return { name: name.text, parameters, variadic, body, span, unusual, isForRocm, undefinedAt: Infinity };
  };
  if (rest[0]?.text !== "(" || rest[0].start !== name.end) return macro(undefined, false, 0);
  const close = rest.findIndex((token) => token.text === ")");
  if (close < 0) return undefined;
  const parameters = rest.slice(1, close).flatMap((token) => (token.kind === "name" ? token.text : []));
  const variadic = rest[close - 1]?.text === "...";
  if (variadic && rest[close - 2]?.kind !== "name") parameters.push("__VA_ARGS__");
  return macro(parameters, variadic, close + 1);
}

function macroFor(path: string, { name, start, target }: FunctionAlias, { unusual, isForRocm }: ConditionStack): Macro {
  const body = [{ ...target, startsLine: false, spelled: { path, start: target.start, end: target.end } }];
  const span = { path, start, end: target.end };
  return { name, parameters: undefined, variadic: false, body, span, unusual, isForRocm, undefinedAt: Infinity };
}

/** The includes and macros of a file, less those that no host build compiles. */
export function readDirectives(path: string, text: string): Directives {
  const includes: Include[] = [];
  const macros = new Map<string, Macro[]>();
  const conditions = new ConditionStack();
  const define = (macro: Macro | undefined): void => {
    if (macro && !conditions.never) macros.set(macro.name, [...(macros.get(macro.name) ?? []), macro]);
  };
  const aliases = functionAliasesIn(text).reverse();
  const defineAliasesBefore = (offset: number): void => {
    while ((aliases.at(-1)?.start ?? Infinity) < offset)
      define(macroFor(path, aliases.pop() as FunctionAlias, conditions));
  };
  for (const directive of lex(text, { only: "directive", end: text.lastIndexOf("#") + 1 })) {
    defineAliasesBefore(directive.start);
    const conditional = readConditional(directive.text);
    if (conditional) conditions.follow(conditional);
    if (conditional || conditions.never) continue;
    const [, command, quote, operand = ""] = /^#\s*(\w+)\s*(["<])?([^\s">]*)/.exec(directive.text) ?? [];
    if (command === "include" && quote) {
      const target = /["<]([^">]*)/.exec(directive.text)?.[1]?.replaceAll("\\", "/") ?? "";
      const span = { path, start: directive.start, end: directive.end };
      includes.push({ target, quoted: quote === '"', span, depth: conditions.depth, isForRocm: conditions.isForRocm });
    } else if (command === "define") {
      define(readMacro(path, text, directive, conditions));
    } else if (command === "undef" && !conditions.unusual) {
      for (const macro of macros.get(operand) ?? []) macro.undefinedAt = Math.min(macro.undefinedAt, directive.start);
    }
  }
  defineAliasesBefore(text.length);
  return { includes, macros };
}
