import type { Span } from "../base/source";
import { Unreadable } from "../base/unreadable";
import type { Type } from "../syntax/declarators";
import type { SyntaxNode } from "../syntax/parser";
import {
  placeOf,
  read,
  SKIP,
  type Cfg,
  type Instruction,
  type Node,
  type Place,
  type Value,
  type Variable,
} from "./cfg";

/** The graph of one function or lambda while it is built. Each front end adds its language's scopes and jumps. */
export abstract class CfgBuilder<Graph extends Cfg = Cfg> {
  /** Shared with the builders of lambdas, so that no two variables have one id. */
  private readonly counter: { next: number };
  /** The node that falls through to the next one. */
  private last: Node | undefined;

  /** `end` stands for the nodes that no syntax gives rise to. */
  protected constructor(
    readonly cfg: Graph,
    private readonly end: Span,
    private readonly maxNodes: number,
    parent: CfgBuilder | undefined,
  ) {
    this.counter = parent?.counter ?? { next: 0 };
  }

  /** A node that is not yet in the graph. */
  node(instruction: Instruction = SKIP, syntax?: SyntaxNode): Node {
    const span = syntax ? this.cfg.syntax.span(syntax) : this.end;
    return { index: -1, instruction, next: undefined, span, syntax };
  }

  /** Adds the node; the one before falls through to it, unless that one jumped. */
  add(node: Node): Node {
    if (this.cfg.nodes.length >= this.maxNodes) throw new Unreadable("it is too long");
    node.index = this.cfg.nodes.push(node) - 1;
    if (this.last) this.last.next = node;
    const { kind } = node.instruction;
    this.last = kind === "branch" || kind === "terminate" || kind === "exit" ? undefined : node;
    return node;
  }

  emit(instruction: Instruction, syntax?: SyntaxNode): Node {
    return this.add(this.node(instruction, syntax));
  }

  assign(target: Place, value: Value, syntax?: SyntaxNode): void {
    this.emit({ kind: "assign", target, value }, syntax);
  }

  variable(
    name: string,
    role: Variable["role"],
    type?: Type,
    extra: Partial<Pick<Variable, "isReference" | "declaration">> = {},
  ): Variable {
    const id = role === "this" ? "this" : `${name}'${this.counter.next++}`;
    const { isReference = false, declaration } = extra;
    return { id, name, role, type, isReference, cfg: this.cfg, declaration };
  }

  temporary(): Variable {
    return this.variable("", "temporary");
  }

  /** Keeps the value as it is now, whatever is assigned next. */
  hold(value: Value, syntax?: SyntaxNode): Value {
    const place = placeOf(this.temporary());
    this.assign(place, value, syntax);
    return read(place);
  }

  /** Control goes on at the target, or nowhere, and so not at the node that is added next. */
  protected endBlock(target: Node | undefined): void {
    if (this.last) this.last.next = target;
    this.last = undefined;
  }
}
