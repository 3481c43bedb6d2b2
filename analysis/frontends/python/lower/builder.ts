import type { Settings } from "../../../base/settings";
import { CfgBuilder } from "../../../ir/builder";
import {
  NONZERO,
  NULL,
  placeOf,
  read,
  UNKNOWN,
  type Call,
  type Instruction,
  type Node,
  type Place,
  type Value,
  type Variable,
} from "../../../ir/cfg";
import type { ConfiguredFunctions } from "../../../models/configured";
import type { FunctionSyntax } from "../../../syntax/function-syntax";
import type { SyntaxNode } from "../../../syntax/parser";
import type { PythonFunction } from "../definitions";
import type { Names } from "../names";
import type { PythonCfg } from "../notes";
import { merge, NONE, type Shape } from "../shapes";

/** A lowered expression. */
export interface Operand {
  readonly value: Value;
  readonly shape?: Shape;
  /** A tuple that has not been built: most are taken apart at once. Its `value` means nothing. */
  readonly items?: readonly Operand[];
  /** It gives tuples, and its elements are their items. */
  readonly isFlattened?: boolean;
  /** For such a one, where that is known: what each position of its tuples is an element of. */
  readonly columns?: readonly Operand[];
  /** It is ctypes' reference to what lies there, which a C function may write to. */
  readonly referent?: Place;
  /** The object of a bound method. */
  readonly receiver?: Operand;
  /** Where the function's own text spells it. */
  readonly syntax?: SyntaxNode;
  /** Tells the call that made it the name that it, or its item at that position, goes by. */
  readonly nameIt?: (name: string, position?: number) => void;
}

export const UNKNOWN_OPERAND: Operand = { value: UNKNOWN };
export const NONE_OPERAND: Operand = { value: NULL, shape: NONE };
export const TEXT_OPERAND: Operand = { value: NONZERO, shape: { kind: "text" } };

/** What lowering asks of the project. */
export interface Surroundings {
  readonly names: Names;
  readonly settings: Settings;
  readonly configured: ConfiguredFunctions;
  /** What a function that works with CUDA returns. */
  resultOf(definition: PythonFunction): Shape | undefined;
  /** Whether it acquires anything or changes some state, by itself or through what it calls. */
  opens(definition: PythonFunction): boolean;
}

/** By variable; one that is absent has not been assigned on any path. */
type Shapes = Map<string, Shape | undefined>;

/** A node that jumps may lead to before it is placed. */
export class Label {
  /** Undefined until something leads here. */
  shapes: Shapes | undefined;
  constructor(readonly node: Node) {}
}

/** The names of an exception's class and its bases; undefined if they are not all known. */
export type ExceptionType = readonly string[] | undefined;

/** Where exceptions go, kept apart by their class. */
export type Handler = (type: ExceptionType) => Label;

/** Something that `return`, `break` and `continue` stop at or pass through. */
export type Frame =
  | { readonly kind: "loop"; readonly done: Label; readonly again: Label }
  | { readonly kind: "finally"; readonly run: () => void; readonly outerHandler: Handler };

/** The function whose text is being lowered: the graph's own, or a check helper that it calls. */
export interface Activation {
  readonly definition: PythonFunction;
  readonly variables: Map<string, Variable>;
  /** The names of a helper that stand for one operand throughout. */
  readonly aliases: Map<string, Operand>;
  readonly caller: Activation | undefined;
  /** For a helper: the call, in the graph's own text, that all its nodes are put down to. */
  readonly site: SyntaxNode | undefined;
  frames: Frame[];
  /** For a helper: the status that it checks. */
  status?: Value;
  leave(result: Operand, statement: SyntaxNode | undefined): void;
}

/** `finally` blocks and helpers are copied, which could grow without bound. */
const MAX_NODES = 30_000;

/** Adds what is known of each variable on the paths so far, `finally` blocks, and helpers that are lowered in place. */
export class Builder extends CfgBuilder<PythonCfg> {
  /** By variable: how to tell the call that made its value a better name. */
  readonly namers = new Map<string, Operand["nameIt"]>();
  readonly returned: Label;
  readonly thrown: Label;
  handler: Handler;
  /** The `try` around this point has `except` clauses, so its author expects calls to raise. */
  expectsExceptions = false;
  activation: Activation;
  /** The statuses that the expressions so far have given, the latest last. */
  readonly statuses: Value[] = [];
  /** Undefined where no path leads. */
  shapes: Shapes | undefined = new Map();

  constructor(
    cfg: PythonCfg,
    readonly surroundings: Surroundings,
    leave: Activation["leave"],
    readonly parent?: Builder,
  ) {
    const { definition } = cfg.notes;
    super(cfg, { ...definition.body, start: Math.max(0, definition.body.end - 1) }, MAX_NODES, parent);
    const [variables, aliases] = [new Map<string, Variable>(), new Map<string, Operand>()];
    this.activation = { definition, variables, aliases, caller: undefined, site: undefined, frames: [], leave };
    this.returned = this.label({ kind: "exit", by: "return" });
    this.thrown = this.label({ kind: "exit", by: "throw" });
    this.handler = () => this.thrown;
    this.emit({ kind: "skip" });
  }

  get names(): Names {
    return this.surroundings.names;
  }

  get syntax(): FunctionSyntax {
    return this.activation.definition.locals.module.syntax;
  }

  get isInHelper(): boolean {
    return this.activation.site !== undefined;
  }

  get isReachable(): boolean {
    return this.shapes !== undefined;
  }

  resolve(node: SyntaxNode | undefined): Shape | undefined {
    return this.names.resolve(node, this.activation.definition.locals);
  }

  label(instruction: Instruction = { kind: "skip" }, syntax?: SyntaxNode): Label {
    return new Label(this.node(instruction, syntax));
  }

  /** Notes that control may pass from here to the label. */
  reach(label: Label): Node {
    if (!this.shapes) return label.node;
    const before = label.shapes ?? new Map<string, Shape | undefined>();
    for (const [key, shape] of this.shapes) before.set(key, before.has(key) ? merge(before.get(key), shape) : shape);
    label.shapes = before;
    return label.node;
  }

  /** Goes on at the label. False if nothing leads there. */
  place(label: Label): boolean {
    this.reach(label);
    this.add(label.node);
    this.shapes = label.shapes && new Map(label.shapes);
    return this.isReachable;
  }

  jump(label: Label): void {
    this.stop(this.reach(label));
  }

  override emit(instruction: Instruction, syntax?: SyntaxNode): Node {
    const node = super.emit(instruction, syntax);
    if (instruction.kind === "branch" || instruction.kind === "terminate") this.stop();
    return node;
  }

  /** A branch that may go either way. Lowering goes on at `taken` or `passed`, whichever is placed. */
  fork(taken: Label, passed: Label, syntax: SyntaxNode | undefined): void {
    this.emit(
      { kind: "branch", condition: UNKNOWN, whenTrue: this.reach(taken), whenFalse: this.reach(passed) },
      syntax,
    );
  }

  call(
    call: Pick<Call, "name" | "callee" | "arguments"> & Partial<Call>,
    syntax: SyntaxNode,
  ): { node: Node; value: Value } {
    const result = this.temporary();
    const { callee } = call;
    const mayThrow =
      callee.kind === "project" || callee.kind === "value" || (callee.kind === "unknown" && callee.isCheck);
    const onThrow = mayThrow ? this.reach(this.handler(undefined)) : this.thrown.node;
    const node = this.emit({ kind: "call", receiver: undefined, result, onThrow, ...call }, syntax);
    return { node, value: read(placeOf(result)) };
  }

  raise(type: ExceptionType, syntax: SyntaxNode, isRethrow = false): void {
    const { status } = this.activation;
    if (status) {
      // A check raises for a failure only, even where its tests cannot be read.
      const [failed, impossible] = [this.label(), this.label({ kind: "terminate" })];
      this.emit({ kind: "branch", condition: status, whenTrue: this.reach(failed), whenFalse: impossible.node });
      this.add(impossible.node);
      this.stop();
      this.place(failed);
    }
    this.emit({ kind: "throw", isRethrow }, syntax);
    this.jump(this.handler(type));
  }

  /** An exception that may or may not come. */
  mayRaise(syntax: SyntaxNode): void {
    const [raises, goesOn] = [this.label(), this.label()];
    this.fork(raises, goesOn, syntax);
    this.place(raises);
    this.raise(undefined, syntax);
    this.place(goesOn);
  }

  newObject(syntax: SyntaxNode | undefined): Value {
    const variable = this.temporary();
    this.emit({ kind: "create", variable, managed: true }, syntax);
    return read(placeOf(variable));
  }

  /** Runs the `finally` blocks of the frames above that many, innermost first. */
  unwindTo(depth: number): void {
    const { activation, handler, expectsExceptions } = this;
    const { frames } = activation;
    for (let at = frames.length - 1; at >= depth && this.isReachable; at--) {
      const frame = frames[at];
      if (frame?.kind !== "finally") continue;
      [activation.frames, this.handler, this.expectsExceptions] = [frames.slice(0, at), frame.outerHandler, false];
      frame.run();
    }
    [activation.frames, this.handler, this.expectsExceptions] = [frames, handler, expectsExceptions];
  }

  within(frame: Frame, work: () => void): void {
    const { activation } = this;
    activation.frames = [...activation.frames, frame];
    work();
    activation.frames = activation.frames.slice(0, -1);
  }

  finish(): void {
    for (const exit of [this.returned, this.thrown]) {
      this.stop();
      this.add(exit.node);
    }
  }

  /** A helper's nodes are put down to its call. */
  override node(instruction?: Instruction, own?: SyntaxNode): Node {
    return super.node(instruction, this.activation.site ?? own);
  }

  override add(node: Node): Node {
    if (this.isInHelper) this.cfg.notes.inlined.add(node);
    return super.add(node);
  }

  private stop(target?: Node): void {
    this.endBlock(target);
    this.shapes = undefined;
  }
}
