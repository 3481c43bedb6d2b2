import type { Span } from "../base/source";
import type { Declared, Type } from "./declarators";
import type { Token } from "./lexer";

export interface FunctionOutline {
  readonly name: string;
  /** The enclosing namespaces and classes, then the qualifiers of the name. */
  readonly scope: readonly string[];
  /** Set if it is defined inside its class. */
  readonly enclosingClass: ClassOutline | undefined;
  readonly nameSpan: Span;
  /** From the name to the end of the body. */
  readonly span: Span;
  readonly returnType: Type;
  readonly parameters: readonly Declared[];
  readonly variadic: boolean;
  /** The parameters of its template that are `bool`s, each at its position. */
  readonly flags?: readonly (Declared | undefined)[];
  /** A constructor's initializers, after the colon. */
  readonly initializers: Span | undefined;
  /** With its braces, and the `try` and handlers of a function-try-block. */
  readonly body: Span;
  /** The names that its initializers and body spell. */
  readonly mentions: ReadonlySet<string>;
  /** How many tokens its body has. Unlike its length, that does not depend on comments and layout. */
  readonly size: number;
  readonly specifiers: ReadonlySet<string>;
  /** Other files cannot call it. */
  readonly isInternal: boolean;
  readonly unusual: boolean;
}

/** A function as its class or header declares it. */
export interface Prototype {
  readonly name: string;
  readonly parameters: readonly Declared[];
  /** The names around the parameter list: `virtual`, `noreturn`, `delete`. */
  readonly specifiers: ReadonlySet<string>;
}

export interface ClassOutline {
  name: string;
  readonly scope: readonly string[];
  readonly nameSpan: Span;
  /** With its braces. */
  body: Span;
  readonly bases: readonly Type[];
  readonly fields: Declared[];
  /** The names of the fields that share their storage: its own if it is a union, and those of its anonymous unions. */
  unions?: readonly (readonly string[])[];
  /** All its methods, those defined in place too. */
  readonly prototypes: Prototype[];
}

export interface Alias {
  readonly name: string;
  readonly scope: readonly string[];
  readonly type: Type;
}

export function namesIn(tokens: readonly Pick<Token, "kind" | "text">[]): Set<string> {
  const names = new Set<string>();
  for (const token of tokens) if (token.kind === "name") names.add(token.text);
  return names;
}
