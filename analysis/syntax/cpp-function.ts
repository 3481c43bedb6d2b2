import areEqual from "fast-deep-equal/es6";
import type { Declared } from "./declarators";
import { isFold, unfold } from "./folding";
import type { Token } from "./lexer";
import type { Alias, ClassOutline, FunctionOutline, Prototype } from "./outline-types";

interface Words {
  readonly names: ReadonlySet<string>;
  readonly size: number;
}

function wordsOf(text: string, initializers: readonly Token[], body: readonly Token[]): Words {
  const names = new Set<string>();
  unfold(text, initializers, names);
  return { names, size: unfold(text, body, names) };
}

/** What a function's initializers and body spell. */
export class Wording {
  private readonly isOneFold: boolean;
  /** Most functions are never asked for their words, so a folded body's are read only then. */
  private source: Words | { readonly text: string; readonly body: readonly Token[] };

  /** `body` runs from the opening brace to before the closing one. */
  constructor(text: string, initializers: readonly Token[], body: readonly Token[]) {
    this.isOneFold = initializers.length === 0 && body.length === 2 && isFold(body[1] as Token);
    this.source = this.isOneFold ? { text, body } : wordsOf(text, initializers, body);
  }

  get words(): Words {
    if ("text" in this.source) this.source = wordsOf(this.source.text, [], this.source.body);
    return this.source;
  }

  /** For two readings of the same text, which the conditionals around it can still set apart. */
  agreesWith(other: Wording): boolean {
    return (this.isOneFold && other.isOneFold) || areEqual(this.words, other.words);
  }
}

type Frame = Omit<FunctionOutline, "mentions" | "size">;

const NOT_COMPARED_BY_VALUE = new Set(["enclosingClass", "wording", "onBodyRead"]);

/** A function of a C or C++ file. It can outlast edits to its body, so that its callers need not be read again. */
export class CppFunction implements FunctionOutline {
  readonly name: Frame["name"];
  readonly scope: Frame["scope"];
  enclosingClass: Frame["enclosingClass"];
  readonly nameSpan: Frame["nameSpan"];
  readonly span: Frame["span"];
  readonly returnType: Frame["returnType"];
  readonly parameters: Frame["parameters"];
  readonly variadic: boolean;
  readonly flags: Frame["flags"];
  readonly initializers: Frame["initializers"];
  readonly body: Frame["body"];
  readonly specifiers: Frame["specifiers"];
  readonly isInternal: boolean;
  readonly unusual: boolean;
  /** Makes whoever reads of the body depend on it. Without this, an edit to the body makes a new function. */
  onBodyRead: (() => unknown) | undefined = undefined;

  constructor(
    frame: Frame,
    /** Another object after each edit to the body. */
    public wording: Wording,
  ) {
    this.name = frame.name;
    this.scope = frame.scope;
    this.enclosingClass = frame.enclosingClass;
    this.nameSpan = frame.nameSpan;
    this.span = frame.span;
    this.returnType = frame.returnType;
    this.parameters = frame.parameters;
    this.variadic = frame.variadic;
    this.flags = frame.flags;
    this.initializers = frame.initializers;
    this.body = frame.body;
    this.specifiers = frame.specifiers;
    this.isInternal = frame.isInternal;
    this.unusual = frame.unusual;
  }

  get mentions(): ReadonlySet<string> {
    this.onBodyRead?.();
    return this.wording.words.names;
  }

  get size(): number {
    this.onBodyRead?.();
    return this.wording.words.size;
  }

  hasFrameOf(other: CppFunction): boolean {
    const others = Object.keys(this).filter((key) => !NOT_COMPARED_BY_VALUE.has(key));
    return (
      this.enclosingClass === other.enclosingClass &&
      (others as (keyof Frame)[]).every((key) => areEqual(this[key], other[key]))
    );
  }
}

/** What a file declares, read from its tokens alone. */
export interface Outline {
  readonly functions: CppFunction[];
  readonly classes: ClassOutline[];
  readonly aliases: Alias[];
  readonly prototypes: Prototype[];
  readonly globals: Declared[];
  /** Its braces match, and the parentheses outside functions close, so no part of it was guessed. */
  readonly isWellBracketed: boolean;
}
