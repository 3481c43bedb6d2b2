import { Unreadable } from "../../../base/unreadable";
import { emptyCfg, NONZERO, type Cfg, type Value } from "../../../ir/cfg";
import { TOP_LEVEL } from "../../../ir/main";
import type { SyntaxNode } from "../../../syntax/parser";
import { descendantsOf } from "../../../syntax/tree";
import { scopeOf, type PythonFunction } from "../definitions";
import type { PythonCfg } from "../notes";
import { CONTAINER } from "../shapes";
import { assignedBy } from "../tree";
import { Builder, NONE_OPERAND, type Operand, type Surroundings } from "./builder";
import { lowerExpression } from "./expression";
import { lowerBlock } from "./statement";
import { fillTuple, valueOf } from "./tuples";

function cfgFor(definition: PythonFunction, role: Cfg["role"], outer: Cfg | undefined): PythonCfg {
  const { locals, block, enclosingClass } = definition;
  const { outline = definition, owner = enclosingClass } = outer ?? {};
  return {
    ...emptyCfg({ outline, owner, role, syntax: locals.module.syntax, body: block, returnType: undefined }),
    notes: {
      definition,
      misuses: [],
      nullTests: [],
      foreignStatuses: [],
      textUses: new Map(),
      inlined: new Set(),
      callees: new Map(),
      bound: new Map(),
      stores: [],
      classAttributes: new Map(),
      positions: new Map(),
      results: [],
    },
  };
}

/** The body of a `def`, or the expression of a `lambda`. */
export function lowerBody(builder: Builder): void {
  const { activation } = builder;
  const { node, block } = activation.definition;
  if (node.type === "lambda") return activation.leave(lowerExpression(builder, block), block);
  lowerBlock(builder, block);
  activation.leave(NONE_OPERAND, undefined);
}

function declareParameters(builder: Builder): void {
  const { definition, variables } = builder.activation;
  const { signature, receives, enclosingClass, locals } = definition;
  signature.forEach((parameter, at) => {
    const isReceiver = at === 0 && receives !== undefined;
    const variable = builder.variable(parameter.name, isReceiver && receives === "instance" ? "this" : "parameter");
    variables.set(parameter.name, variable);
    if (!isReceiver) builder.cfg.parameters.push(variable);
    const declared = parameter.kind === "single" ? builder.names.annotated(parameter, locals) : CONTAINER;
    builder.shapes?.set(
      variable.id,
      isReceiver && enclosingClass ? { kind: receives, definition: enclosingClass } : declared,
    );
  });
}

/** What only the loops of top-level code assign to, and no function names, is no place where a script keeps a handle. */
function declareLoopVariables(builder: Builder): void {
  const { definition, variables } = builder.activation;
  const { block, locals } = definition;
  const loops = block.children.filter(({ type }) => type === "for_statement");
  const names = loops
    .flatMap((loop) => descendantsOf(loop).flatMap(assignedBy))
    .flatMap((target) => (target.type === "identifier" ? builder.syntax.word(target) : []));
  const others = [...locals.module.functions.values()].filter((other) => other !== definition);
  for (const name of new Set(names)) {
    const isOnlyInLoops = locals.bindings.get(name)?.length === names.filter((other) => other === name).length;
    const isShared = others.some((other) => other.mentions.has(name) && scopeOf(name, other.locals) === locals);
    if (isOnlyInLoops && !isShared) variables.set(name, builder.variable(name, "local"));
  }
}

function build(cfg: PythonCfg, surroundings: Surroundings, parent?: Builder): PythonCfg {
  const { block } = cfg.notes.definition;
  const returnsTuple = (node: SyntaxNode): boolean =>
    node.type === "return_statement"
      ? /^(?:call|tuple|expression_list)$/.test(node.children[0]?.type ?? "")
      : node.children.some(returnsTuple);
  // Every `return` fills the same tuple, so that a summary can join them.
  let tuple: Value | undefined = undefined;
  const leave = (result: Operand, statement: SyntaxNode | undefined): void => {
    if (!builder.isReachable) return;
    cfg.notes.results.push(result.receiver ? undefined : result.shape);
    if (result.items && tuple) fillTuple(builder, tuple, result);
    const computed = result.items && tuple ? tuple : valueOf(builder, result);
    const hasCleanup = builder.activation.frames.some(({ kind }) => kind === "finally");
    const value = hasCleanup && computed.kind !== "constant" ? builder.hold(computed, statement) : computed;
    builder.unwindTo(0);
    builder.emit({ kind: "return", value: statement && value, isExplicit: statement !== undefined }, statement);
    builder.jump(builder.returned);
  };
  const builder: Builder = new Builder(cfg, surroundings, leave, parent);
  declareParameters(builder);
  if (cfg.notes.definition.locals.kind === "module") declareLoopVariables(builder);
  tuple = returnsTuple(block) ? builder.newObject(undefined) : undefined;
  lowerBody(builder);
  builder.finish();
  return cfg;
}

function hasSyntaxError({ name, span, locals: { module } }: PythonFunction): boolean {
  const isInside = (offset: number, { start, end }: typeof span): boolean => start <= offset && offset <= end;
  if (name !== TOP_LEVEL) return module.errors.some((offset) => isInside(offset, span));
  const inner = [...module.functions.values()].filter((other) => other.name !== TOP_LEVEL);
  return module.errors.some((offset) => !inner.some((other) => isInside(offset, other.span)));
}

/** Throws `Unreadable`. */
export function lowerFunction(definition: PythonFunction, surroundings: Surroundings): PythonCfg {
  if (hasSyntaxError(definition)) throw new Unreadable("it has a syntax error");
  const { name, enclosingClass: owner } = definition;
  // If `__enter__` raises, `__exit__` does not run: it is to a `with` what a constructor is to a variable.
  const role = owner && (name === "__init__" || name === "__enter__") ? "constructor" : "function";
  const cfg = cfgFor(definition, role, undefined);
  if (owner && role === "constructor") {
    // Unlike a C++ destructor, `__del__` runs although `__init__` raised. An unresolved base may have one.
    const { names } = surroundings;
    const heirs = [...definition.locals.module.classes.values()].filter((one) =>
      names.lineage(one).classes.includes(owner),
    );
    cfg.delegates = heirs.some((one) => names.method(one, "__del__")) || names.lineage(owner).hidden.length > 0;
  }
  return build(cfg, surroundings);
}

/** A `lambda`, or a `def` inside a function. */
export function lowerClosure(outer: Builder, node: SyntaxNode): Operand {
  const definition = outer.activation.definition.locals.module.functions.get(node);
  if (!definition || outer.isInHelper) return { value: NONZERO };
  const cfg = build(cfgFor(definition, "lambda", outer.cfg), outer.surroundings, outer);
  outer.cfg.lambdas.push(cfg);
  return { value: { kind: "closure", cfg }, shape: { kind: "function", definition } };
}
