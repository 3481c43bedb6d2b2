import { remembering } from "../base/remember";
import { standardType } from "../models/standard";
import { looksLikeMacro } from "../models/words";
import { closingAngle, endOfGroup, findOutside, splitAtCommas } from "./brackets";
import type { TokenKind } from "./lexer";

export interface Word {
  readonly kind: TokenKind;
  readonly text: string;
}

/** As much of a type as the analysis needs. */
export interface Type {
  /** With its qualifiers: `["std", "vector"]`. */
  readonly name: readonly string[];
  readonly templateArguments: readonly Type[];
  /** Pointer levels and array dimensions. */
  readonly indirections: number;
  readonly isArray: boolean;
  readonly isReference: boolean;
  readonly isConst: boolean;
  readonly isVolatile: boolean;
}

export interface Declared {
  readonly name: string;
  readonly type: Type;
  readonly hasInitializer: boolean;
  /** The value of an initializer such as `false`, `nullptr` or `4`. */
  readonly literal?: number;
  readonly isStatic: boolean;
}

const SPECIFIERS = new Set(
  (
    "const volatile static extern inline constexpr constinit mutable thread_local typename struct class union enum " +
    "virtual explicit friend register restrict __restrict __restrict__ __host__ __device__ __forceinline__ template"
  ).split(" "),
);
export const ATTRIBUTE_CALLS = new Set(["__attribute__", "__declspec", "alignas", "__align__", "__launch_bounds__"]);
export const PRIMITIVES = new Set("void bool char short int long float double signed unsigned auto".split(" "));

/** Template arguments nested deeper than this say nothing about ownership. */
const MAX_TYPE_DEPTH = 4;

export function baseName(type: Type | undefined): string {
  return type?.name.at(-1) ?? "";
}

export function namedType(...name: string[]): Type {
  return {
    name,
    templateArguments: [],
    indirections: 0,
    isArray: false,
    isReference: false,
    isConst: false,
    isVolatile: false,
  };
}

/** Shared, as an outline holds thousands of types. */
const NONE: readonly never[] = [];
const plainType = remembering(namedType);

export function readType(words: readonly Word[], depth = 0): Type {
  let name: readonly string[] = NONE;
  let templateArguments: readonly Type[] = NONE;
  let [indirections, isArray, isReference, isConst, isVolatile] = [0, false, false, false, false];
  for (let at = 0; at < words.length; at++) {
    const { kind, text } = words[at] as Word;
    if (text === "*") indirections++;
    else if (text === "&" || text === "&&") isReference = true;
    else if (text === "const") isConst = true;
    else if (text === "volatile") isVolatile = true;
    else if (text === "<") {
      const close = closingAngle(words, at);
      const end = close < 0 ? words.length : close;
      if (words[at - 1]?.text !== "template" && depth < MAX_TYPE_DEPTH) {
        templateArguments = splitAtCommas(words.slice(at + 1, end)).map((part) => readType(part, depth + 1));
      }
      at = end;
    } else if (text === "[" || text === "(") {
      if (text === "[" && words[at + 1]?.text !== "[") [indirections, isArray] = [indirections + 1, true];
      at = endOfGroup(words, at);
    } else if (kind === "name" && !SPECIFIERS.has(text) && !ATTRIBUTE_CALLS.has(text)) {
      // Of several names the last is the type, unless it is an export macro: `API Foo` and `Foo CALLCONV`.
      if (words[at - 1]?.text === "::") [name, templateArguments] = [name.concat(text), NONE];
      else if (name.length === 0 || !looksLikeMacro(text)) [name, templateArguments] = [plainType(text).name, NONE];
    }
  }
  const isQualified = isReference || isConst || isVolatile;
  const isPlain = name.length === 1 && templateArguments === NONE && indirections === 0 && !isQualified;
  return isPlain
    ? plainType(name[0] as string)
    : { name, templateArguments, indirections, isArray, isReference, isConst, isVolatile };
}

/** The index of the declared name, or -1 if the words are only a type. */
function declaredName(words: readonly Word[]): number {
  const names: number[] = [];
  for (let at = 0; at < words.length; at = endOfGroup(words, at) + 1) {
    const { kind, text } = words[at] as Word;
    if (text === "(" && words[at + 1]?.text === "*" && words[at + 2]?.kind === "name") return at + 2;
    if (kind === "name" && !SPECIFIERS.has(text) && !ATTRIBUTE_CALLS.has(text)) names.push(at);
  }
  const last = names.at(-1) ?? -1;
  return names.length < 2 || PRIMITIVES.has(words[last]?.text ?? "") || words[last - 1]?.text === "::" ? -1 : last;
}

export function literalValue(words: readonly Word[]): number | undefined {
  const text = words.length === 1 ? (words[0] as Word).text : "";
  if (/^(?:true|false|nullptr|NULL)$/.test(text)) return Number(text === "true");
  return /^(?:0|[1-9]\d{0,8})$/.test(text) ? Number(text) : undefined;
}

/** One parameter or variable; the name is empty if there is none. */
export function readDeclared(words: readonly Word[]): Declared {
  const initializer = findOutside(words, (text) => text === "=" || text === "{" || text === ":");
  const head = initializer < 0 ? words : words.slice(0, initializer);
  const at = declaredName(head);
  return {
    name: head[at]?.text ?? "",
    type: readType(head.filter((_, index) => index !== at)),
    hasInitializer: initializer >= 0,
    literal: words[initializer]?.text === "=" ? literalValue(words.slice(initializer + 1)) : undefined,
    isStatic: head.some(({ text }) => text === "static"),
  };
}

/** The variables of one declaration: `float *a, b[2]`. */
export function readVariables(words: readonly Word[]): Declared[] {
  const [first = [], ...others] = splitAtCommas(words);
  const declared = readDeclared(first);
  const typeEnd = findOutside(first, (text) => text === "*" || text === "&" || text === declared.name);
  const shared = first.slice(0, typeEnd);
  return [declared, ...others.map((other) => readDeclared([...shared, ...other]))].filter(({ name }) => name !== "");
}

/** It holds a value, or tells why it has none. */
export function isWrapper(type: Type | undefined): boolean {
  // Its arguments may be deduced.
  const isTemplate = type?.indirections === 0 && (type.templateArguments.length > 0 || type.name[0] === "std");
  return isTemplate && standardType(type).isWrapper === true;
}
