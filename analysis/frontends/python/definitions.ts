/** What a Python module declares. Functions and classes are outlines, so the executor and the rules take them as they are. */
import type { FunctionSyntax } from "../../syntax/function-syntax";
import type { ClassOutline, FunctionOutline } from "../../syntax/outline-types";
import type { SyntaxNode } from "../../syntax/parser";

/** One place that gives a name a value. `scope` is where its text is read. */
export type Binding =
  | { readonly kind: "import"; readonly module: string; readonly member?: string; readonly node: SyntaxNode }
  | { readonly kind: "function"; readonly definition: PythonFunction }
  | { readonly kind: "class"; readonly definition: PythonClass }
  | { readonly kind: "value"; readonly value: SyntaxNode; readonly scope: Scope }
  | { readonly kind: "parameter"; readonly parameter: Parameter }
  | { readonly kind: "other" };

export interface Scope {
  readonly kind: "module" | "function" | "class";
  readonly module: Module;
  readonly parent: Scope | undefined;
  readonly bindings: Map<string, Binding[]>;
  /** The names that it declares `global` or `nonlocal`. */
  readonly outer: Map<string, "global" | "nonlocal">;
  /** Its own names that an inner function assigns to. */
  readonly shared: Set<string>;
  /** The modules after `from … import *`. */
  readonly stars: string[];
  /** Absent for a class's body. */
  owner?: PythonFunction;
}

export interface Parameter {
  readonly name: string;
  /** `rest` is `*name`, and `options` is `**name`. */
  readonly kind: "single" | "rest" | "options";
  readonly annotation: SyntaxNode | undefined;
  readonly fallback: SyntaxNode | undefined;
}

export interface PythonFunction extends FunctionOutline {
  readonly locals: Scope;
  /** The `def`, the `lambda` or the module. */
  readonly node: SyntaxNode;
  readonly block: SyntaxNode;
  readonly signature: readonly Parameter[];
  readonly decorators: readonly SyntaxNode[];
  readonly enclosingClass: PythonClass | undefined;
  /** What a method's first parameter is. */
  readonly receives: "instance" | "class" | undefined;
  /** It is defined inside a function, whose variables it sees. */
  readonly isNested: boolean;
  readonly isAsync: boolean;
  isGenerator: boolean;
  /** What its own text calls. */
  readonly callees: SyntaxNode[];
}

export interface PythonClass extends ClassOutline {
  readonly members: Scope;
  readonly superclasses: readonly SyntaxNode[];
  /** The last names of its decorators. */
  readonly marks: readonly string[];
  readonly methods: PythonFunction[];
  /** What its methods assign to `self.name`. */
  readonly attributes: Map<string, Binding[]>;
}

export interface Module {
  readonly path: string;
  readonly syntax: FunctionSyntax;
  /** The offsets at which the parser stumbled. */
  readonly errors: readonly number[];
  /** By their nodes; the module's own is its top-level code. */
  readonly functions: Map<SyntaxNode, PythonFunction>;
  readonly classes: Map<SyntaxNode, PythonClass>;
}

export function isPythonFunction(outline: FunctionOutline): outline is PythonFunction {
  return "locals" in outline;
}

export function isPythonClass(outline: ClassOutline): outline is PythonClass {
  return "members" in outline;
}

export function globalsOf({ functions, syntax }: Module): Scope {
  return (functions.get(syntax.root) as PythonFunction).locals;
}

/** The scope whose binding a name means here. */
export function scopeOf(name: string, from: Scope): Scope | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    if (scope.outer.get(name) === "global") return globalsOf(scope.module);
    if ((scope === from || scope.kind !== "class") && scope.bindings.has(name)) return scope;
  }
  return undefined;
}
