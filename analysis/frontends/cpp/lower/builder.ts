import { CfgBuilder } from "../../../ir/builder";
import {
  placeOf,
  read,
  SKIP,
  type Call,
  type Cfg,
  type Node,
  type Place,
  type Value,
  type Variable,
} from "../../../ir/cfg";
import type { SyntaxNode } from "../../../syntax/parser";
import { viewpointOf, type Symbols, type Viewpoint } from "../resolve/symbols";
import { Types } from "../resolve/types";

/** A call that runs when a scope is left, by any way: a destructor, or the lambda of a scope guard. */
export type Cleanup = Pick<Call, "name" | "callee" | "receiver" | "role"> & {
  readonly syntax: SyntaxNode;
  /** It runs only while this is not null. */
  readonly onlyIf?: Value;
};

interface Scope {
  /** Most scopes declare none. */
  variables: Map<string, Variable> | undefined;
  readonly cleanups: Cleanup[];
  readonly outerHandler: Node;
}

export interface JumpTarget {
  readonly node: Node;
  /** How many scopes stay open. */
  readonly depth: number;
}

/** Far above the largest real functions; it bounds the time of all later steps. */
const MAX_NODES = 60_000;

/** Adds what is in scope, and the clean-ups that run when a scope is left. */
export class Builder extends CfgBuilder {
  readonly viewpoint: Viewpoint;
  readonly types: Types;
  readonly returned: Node;
  readonly thrown: Node;
  readonly self: Variable | undefined;
  /** Where an exception goes from here. */
  handler: Node;
  breakTarget: JumpTarget | undefined;
  continueTarget: JumpTarget | undefined;
  /** The end of the innermost try block, where MSVC's `__leave` leads. */
  leaveTarget: JumpTarget | undefined;
  /** Where a `return` leads in a lambda that is lowered in place. */
  returnTarget: (JumpTarget & { readonly result: Place }) | undefined;
  /** The destructors of the temporaries in the current full expression. */
  readonly temporaries: Cleanup[] = [];
  private readonly scopes: Scope[] = [];
  private readonly labels = new Map<string, Node>();

  constructor(
    cfg: Cfg,
    readonly symbols: Symbols,
    private readonly parent?: Builder,
  ) {
    const { path, end } = cfg.outline.body;
    super(cfg, { path, start: end - 1, end }, MAX_NODES, parent);
    this.viewpoint = viewpointOf(cfg.outline);
    this.types = parent?.types ?? new Types(symbols, this.viewpoint);
    this.returned = this.node({ kind: "exit", by: "return" });
    this.handler = this.thrown = this.node({ kind: "exit", by: "throw" });
    const { owner, outline } = cfg;
    const isMethod = owner !== undefined && !outline.specifiers.has("static");
    this.self = parent ? parent.self : isMethod ? this.variable("this", "this", undefined) : undefined;
    this.enterScope();
    this.emit(SKIP);
  }

  get depth(): number {
    return this.scopes.length;
  }

  /** What comes next stands in a loop, or after a label. */
  get mayRepeat(): boolean {
    return this.continueTarget !== undefined || this.labels.size > 0;
  }

  word(syntax: SyntaxNode): string {
    return this.cfg.syntax.word(syntax);
  }

  jump(target: Node): void {
    this.endBlock(target);
  }

  /** Runs the clean-ups of the scopes that are left, then jumps. */
  leaveTo({ node, depth }: JumpTarget): void {
    for (const scope of this.scopes.slice(depth).reverse()) this.runCleanups(scope);
    this.jump(node);
  }

  label(name: string): Node {
    const node = this.labels.get(name) ?? this.node();
    this.labels.set(name, node);
    return node;
  }

  declare(variable: Variable): Variable {
    const scope = this.scopes.at(-1);
    if (scope) (scope.variables ??= new Map()).set(variable.name, variable);
    return variable;
  }

  /** What the innermost scope has declared so far. */
  declaredHere(): Variable[] {
    return [...(this.scopes.at(-1)?.variables?.values() ?? [])];
  }

  /** The names of all variables in scope, those of the functions around a lambda too. */
  namesInScope(): string[] {
    const own = this.scopes.flatMap(({ variables }) => [...(variables?.keys() ?? [])]);
    return [...new Set([...own, ...(this.parent?.namesInScope() ?? [])])];
  }

  find(name: string): Variable | undefined {
    for (let depth = this.scopes.length - 1; depth >= 0; depth--) {
      const own = this.scopes[depth]?.variables?.get(name);
      if (own) return own;
    }
    const outer = this.parent?.find(name);
    if (outer) this.cfg.captures.add(outer);
    return outer;
  }

  /** The value of `this`, if the function has one. */
  useSelf(): Value | undefined {
    if (this.self && this.parent) {
      this.cfg.captures.add(this.self);
      this.parent.useSelf();
    }
    return this.self && read(placeOf(this.self));
  }

  enterScope(): void {
    this.scopes.push({ variables: undefined, cleanups: [], outerHandler: this.handler });
  }

  leaveScope(): void {
    const scope = this.scopes.pop() as Scope;
    this.runCleanups(scope);
    this.handler = scope.outerHandler;
  }

  addCleanup(cleanup: Cleanup): void {
    this.scopes.at(-1)?.cleanups.push(cleanup);
    const [unwinding, onward] = [this.node(), this.node()];
    this.jump(onward);
    this.add(unwinding);
    this.runCleanup(cleanup, this.handler);
    this.jump(this.handler);
    this.add(onward);
    this.handler = unwinding;
  }

  endFullExpression(): void {
    for (let cleanup; (cleanup = this.temporaries.pop());) this.runCleanup(cleanup, this.handler);
  }

  /** A `goto` to a label that is not there yet leads nowhere, so that half-typed code reports nothing. */
  finish(): void {
    for (const label of this.labels.values()) {
      if (label.index < 0) this.add(Object.assign(label, { instruction: { kind: "terminate" } }));
    }
    this.add(this.returned);
    this.add(this.thrown);
  }

  private runCleanups(scope: Scope): void {
    if (scope.cleanups.length === 0) return;
    for (const cleanup of scope.cleanups.toReversed()) this.runCleanup(cleanup, scope.outerHandler);
  }

  private runCleanup({ syntax, name, callee, receiver, role, onlyIf }: Cleanup, onThrow: Node): void {
    const test = onlyIf && { condition: onlyIf, whenTrue: this.node(SKIP, syntax), whenFalse: this.node(SKIP, syntax) };
    if (test) {
      this.emit({ kind: "branch", ...test }, syntax);
      this.add(test.whenTrue);
    }
    this.emit(
      { kind: "call", name, callee, receiver, arguments: [], role, callbacks: undefined, result: undefined, onThrow },
      syntax,
    );
    if (test) this.add(test.whenFalse);
  }
}
