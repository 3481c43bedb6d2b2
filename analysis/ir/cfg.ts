/** The vocabulary of the control-flow graph: all that the executor knows of a language. */
import type { Span } from "../base/source";
import type { ApiFunction } from "../models/lookup";
import type { ThrowCause } from "../models/throwing";
import type { Type } from "../syntax/declarators";
import type { FunctionSyntax } from "../syntax/function-syntax";
import type { ClassOutline, FunctionOutline } from "../syntax/outline-types";
import type { SyntaxNode } from "../syntax/parser";

export interface Variable {
  /** Unique within a function and its lambdas. */
  readonly id: string;
  readonly name: string;
  readonly role: "local" | "temporary" | "parameter" | "this" | "static";
  readonly type: Type | undefined;
  /** It holds the address of what it names. */
  readonly isReference: boolean;
  /** The graph whose run it lives for. */
  readonly cfg: Cfg;
  readonly declaration?: SyntaxNode;
}

/** The class that declares a field; `plain` if it is known to have no destructor; undefined if it is unresolved. */
export type FieldOwner = ClassOutline | "plain" | undefined;

export interface PlaceTraits {
  /** A smart pointer or other object that releases what it is given. */
  readonly owning?: boolean;
  /** A raw pointer: what it points to is no part of the object that holds it. */
  readonly isPointer?: boolean;
  /** A count, size or flag, which is never a handle. */
  readonly isNumber?: boolean;
  /** An object of a resolved class, a pointer to one, or a string: no handle by itself. */
  readonly isObject?: boolean;
  /** An `optional` or the like. The executor takes it for what it holds, but no release does. */
  readonly isWrapper?: boolean;
}

/** Something that can be assigned to. */
export type Place = PlaceTraits &
  (
    | { readonly kind: "variable"; readonly variable: Variable }
    | { readonly kind: "global"; readonly name: string }
    | { readonly kind: "field"; readonly object: Value; readonly name: string; readonly owner: FieldOwner }
    /** `*p`, or with `indexed` any element of an array or container; `slot` is a constant index. */
    | { readonly kind: "pointee"; readonly pointer: Value; readonly indexed: boolean; readonly slot?: number }
  );

/** An expression with no side effects. */
export type Value =
  | { readonly kind: "constant"; readonly value: number }
  /** An enumerator or a macro whose value is unresolved. */
  | { readonly kind: "named"; readonly name: string }
  | { readonly kind: "unknown" }
  /** Not zero, and otherwise unknown. */
  | { readonly kind: "nonzero" }
  | { readonly kind: "read"; readonly place: Place; readonly syntax?: SyntaxNode }
  | { readonly kind: "address"; readonly place: Place; readonly syntax?: SyntaxNode }
  | { readonly kind: "operation"; readonly operator: string; readonly operands: readonly Value[] }
  | { readonly kind: "closure"; readonly cfg: Cfg };

export type Callee =
  | { readonly kind: "api"; readonly api: ApiFunction }
  | { readonly kind: "project"; readonly candidates: readonly FunctionOutline[] }
  /** A lambda or function pointer. */
  | { readonly kind: "value"; readonly value: Value }
  /** Keeps nothing: a kernel launch, a standard algorithm, `<<`. */
  | { readonly kind: "borrower"; readonly isLaunch?: boolean }
  /** Its body is unresolved. `isCheck`: it is named and used like a check macro. `onlyBorrows`: it keeps nothing. */
  | { readonly kind: "unknown"; readonly isCheck?: boolean; readonly onlyBorrows?: boolean };

export interface Call {
  readonly kind: "call";
  readonly name: string;
  readonly callee: Callee;
  readonly receiver: Value | undefined;
  readonly arguments: readonly Value[];
  readonly result: Variable | undefined;
  /** A constructor's or destructor's state changes belong to its object. */
  readonly role?: "constructor" | "destructor";
  /** The resolved functions that are passed to it by name. */
  readonly callbacks?: readonly FunctionOutline[];
  /** By their names, what the parameters get that no argument is given for. */
  readonly implied?: ReadonlyMap<string, Value>;
  /** For a result that is a tuple: the variable that takes the item at each position. */
  readonly unpackedTo?: ReadonlyMap<string, string>;
  /** By a model of its unresolved callee. */
  readonly mayThrow?: ThrowCause;
  readonly onThrow: Node;
}

export interface Branch {
  readonly kind: "branch";
  readonly condition: Value;
  readonly whenTrue: Node;
  readonly whenFalse: Node;
  /** Taken only if the facts demand it: skipping a loop, or matching no case of a switch. */
  readonly unlikely?: Node;
  /** The side that looks like the handling of a failure. */
  readonly handler?: Node;
  /** The test that repeats a loop, where what was learnt in the last round no longer holds. */
  readonly repeats?: boolean;
}

export type Instruction =
  | Call
  | Branch
  | { readonly kind: "skip" }
  /** Gives the variable a new, empty object. A `managed` one is behind a smart pointer or an `optional`, which is then true. */
  | { readonly kind: "create"; readonly variable: Variable; readonly managed?: boolean }
  /** `isGuess`: an unresolved call may take the variable by reference, or may not. */
  | { readonly kind: "assign"; readonly target: Place; readonly value: Value; readonly isGuess?: boolean }
  /** The values go where the executor cannot follow; `surely` if that is known to keep them. */
  | {
      readonly kind: "escape";
      readonly values: readonly Value[];
      readonly surely: boolean;
      readonly isSyntaxError?: boolean;
    }
  | { readonly kind: "goto"; readonly label: string }
  | { readonly kind: "return"; readonly value: Value | undefined; readonly isExplicit: boolean }
  | { readonly kind: "throw"; readonly isRethrow: boolean }
  | { readonly kind: "catch" }
  | { readonly kind: "terminate" }
  /** Follows the loop whose nodes start at `first`. */
  | { readonly kind: "loopEnd"; readonly first: Node }
  | { readonly kind: "exit"; readonly by: "return" | "throw" };

export interface Node {
  /** Its position in `Graph.nodes`, which follows the text. */
  index: number;
  instruction: Instruction;
  next: Node | undefined;
  /** Where the function's own text gives rise to it. */
  span: Span;
  syntax: SyntaxNode | undefined;
}

export interface Cfg {
  /** For a lambda, the function around it. */
  readonly outline: FunctionOutline;
  readonly owner: ClassOutline | undefined;
  readonly role: "function" | "constructor" | "destructor" | "lambda";
  readonly syntax: FunctionSyntax;
  readonly body: SyntaxNode;
  readonly returnType: Type | undefined;
  readonly nodes: Node[];
  readonly parameters: Variable[];
  /** The variables of enclosing functions that a lambda uses. */
  readonly captures: Set<Variable>;
  readonly lambdas: Cfg[];
  /** For each statement that the function's text spells, the node before it and the one that it falls through to. */
  readonly statements: Map<SyntaxNode, { readonly entry: Node; readonly exit: Node }>;
  /** A constructor that delegates: its destructor runs if its body throws. */
  delegates: boolean;
}

export function successors({ instruction, next }: Node): Node[] {
  if (instruction.kind === "branch") return [instruction.whenTrue, instruction.whenFalse];
  if (instruction.kind === "call") return next ? [next, instruction.onThrow] : [instruction.onThrow];
  return next ? [next] : [];
}

export const SKIP: Instruction = { kind: "skip" };
export const UNKNOWN: Value = { kind: "unknown" };
export const NONZERO: Value = { kind: "nonzero" };
export const NULL: Value = { kind: "constant", value: 0 };

export function placeOf(variable: Variable): Place {
  return { kind: "variable", variable };
}

export function read(place: Place): Value {
  return { kind: "read", place, syntax: undefined };
}

export function elementOf(pointer: Value): Place {
  return { kind: "pointee", pointer, indexed: true };
}

/** Spelling each field out gives each kind one shape, and is far faster than a spread. */
export function placeWith(place: Place, { owning, isPointer, isNumber, isObject, isWrapper }: PlaceTraits): Place {
  switch (place.kind) {
    case "variable":
      return { kind: "variable", owning, isPointer, isNumber, isObject, isWrapper, variable: place.variable };
    case "global":
      return { kind: "global", owning, isPointer, isNumber, isObject, isWrapper, name: place.name };
    case "field": {
      const { object, name, owner } = place;
      return { kind: "field", owning, isPointer, isNumber, isObject, isWrapper, object, name, owner };
    }
    case "pointee": {
      const { pointer, indexed, slot } = place;
      return { kind: "pointee", owning, isPointer, isNumber, isObject, isWrapper, pointer, indexed, slot };
    }
  }
}

export function emptyCfg(identity: Pick<Cfg, "outline" | "owner" | "role" | "syntax" | "body" | "returnType">): Cfg {
  const { outline, owner, role, syntax, body, returnType } = identity;
  return {
    outline,
    owner,
    role,
    syntax,
    body,
    returnType,
    nodes: [],
    parameters: [],
    captures: new Set(),
    lambdas: [],
    statements: new Map(),
    delegates: false,
  };
}
