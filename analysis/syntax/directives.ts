import type { Span } from "../base/source";
import { ConditionStack, readConditional } from "./conditions";
import { lex, type Token } from "./lexer";

export interface Include {
  readonly target: string;
  readonly quoted: boolean;
  readonly span: Span;
  /** How many conditionals enclose it, an include guard among them. */
  readonly depth: number;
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
  /** It stands in for a definition that was not found, which may end in a brace and so need no semicolon after it. */
  readonly isStandIn?: boolean;
  /** Where an `#undef` ends it in its own file. */
  undefinedAt: number;
}

export interface Directives {
  readonly includes: readonly Include[];
  readonly macros: ReadonlyMap<string, readonly Macro[]>;
}

function readMacro(path: string, text: string, directive: Token, unusual: boolean): Macro | undefined {
  const [, , name, ...rest] = lex(text, { start: directive.start, end: directive.end, insideDirective: true });
  if (name?.kind !== "name") return undefined;
  const span = { path, start: directive.start, end: directive.end };
  const macro = (parameters: string[] | undefined, variadic: boolean, first: number): Macro => {
    const body = rest.slice(first).map(({ kind, text, start, end }): MacroToken => {
      return { kind, text, start, end, startsLine: false, spelled: { path, start, end } };
    });
    return { name: name.text, parameters, variadic, body, span, unusual, undefinedAt: Infinity };
  };
  if (rest[0]?.text !== "(" || rest[0].start !== name.end) return macro(undefined, false, 0);
  const close = rest.findIndex((token) => token.text === ")");
  if (close < 0) return undefined;
  const parameters = rest.slice(1, close).flatMap((token) => (token.kind === "name" ? token.text : []));
  const variadic = rest[close - 1]?.text === "...";
  if (variadic && rest[close - 2]?.kind !== "name") parameters.push("__VA_ARGS__");
  return macro(parameters, variadic, close + 1);
}

/** The includes and macros of a file, less those that no CUDA host build compiles. */
export function readDirectives(path: string, text: string): Directives {
  const includes: Include[] = [];
  const macros = new Map<string, Macro[]>();
  const conditions = new ConditionStack();
  for (const directive of lex(text, { only: "directive", end: text.lastIndexOf("#") + 1 })) {
    const conditional = readConditional(directive.text);
    if (conditional) conditions.follow(conditional);
    if (conditional || conditions.never) continue;
    const [, command, quote, operand = ""] = /^#\s*(\w+)\s*(["<])?([^\s">]*)/.exec(directive.text) ?? [];
    if (command === "include" && quote) {
      const target = /["<]([^">]*)/.exec(directive.text)?.[1]?.replaceAll("\\", "/") ?? "";
      const span = { path, start: directive.start, end: directive.end };
      includes.push({ target, quoted: quote === '"', span, depth: conditions.depth });
    } else if (command === "define") {
      const macro = readMacro(path, text, directive, conditions.unusual);
      if (macro) macros.set(macro.name, [...(macros.get(macro.name) ?? []), macro]);
    } else if (command === "undef" && !conditions.unusual) {
      for (const macro of macros.get(operand) ?? []) macro.undefinedAt = Math.min(macro.undefinedAt, directive.start);
    }
  }
  return { includes, macros };
}
