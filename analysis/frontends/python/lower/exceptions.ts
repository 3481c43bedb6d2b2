/** `raise`, `try` and `with`. An exception's class is followed where it is known, so that it reaches the right clause. */
import { EXCEPTION_BASES, SWALLOWS_EXCEPTION } from "../../../models/python/standard";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { externalName, type Shape } from "../shapes";
import { childOf, fieldsOf, isSequence, lastName, withoutParentheses } from "../tree";
import { UNKNOWN_OPERAND, type Builder, type ExceptionType, type Handler, type Label, type Operand } from "./builder";
import { callFunction, lend } from "./call";
import { lowerExpression } from "./expression";
import { lowerBlock } from "./statement";
import { bind } from "./variables";

export function builtInException(name: string): ExceptionType {
  return [name, EXCEPTION_BASES[name] ?? "Exception", "Exception", "BaseException"];
}

function exceptionType(builder: Builder, shape: Shape | undefined): ExceptionType {
  const { classes = [], hidden = [externalName(shape)] } =
    shape?.kind === "class" || shape?.kind === "instance" ? builder.names.lineage(shape.definition) : {};
  if (!hidden.every((name) => /^builtins\.\w*(?:Error|Exception)$/.test(name))) return undefined;
  return [
    ...classes.map(({ name }) => name),
    ...hidden.flatMap((name) => builtInException(name.slice("builtins.".length)) ?? []),
  ];
}

export function lowerRaise(builder: Builder, node: SyntaxNode): void {
  const [raised] = node.children;
  const isCall = raised?.type === "call";
  const shape = builder.resolve(isCall ? fieldOf(raised, "function") : raised);
  // The constructor of an exception is not worth reading.
  const isClass = shape?.kind === "class" || shape?.kind === "external";
  const parts = isCall && isClass ? (fieldOf(raised, "arguments")?.children ?? []) : raised ? [raised] : [];
  for (const part of parts) lowerExpression(builder, part);
  if (externalName(shape) === "builtins.SystemExit") builder.emit({ kind: "terminate" }, node);
  else builder.raise(exceptionType(builder, shape), node, !raised);
}

/** Lowers the work with a handler of its own, and gives the exceptions that reach it. */
function collecting(builder: Builder, expects: boolean, work: () => void): [Label, ExceptionType][] {
  const { handler, expectsExceptions } = builder;
  const arrivals = new Map<string, [Label, ExceptionType]>();
  builder.handler = (type) => {
    const arrival = arrivals.get(type?.[0] ?? "") ?? [builder.label(), type];
    arrivals.set(type?.[0] ?? "", arrival);
    return arrival[0];
  };
  builder.expectsExceptions = expects;
  work();
  [builder.handler, builder.expectsExceptions] = [handler, expectsExceptions];
  return [...arrivals.values()];
}

/** `cleanUp` is lowered once for each way out of the work. */
function withCleanup(builder: Builder, cleanUp: () => void, work: () => void): void {
  const outerHandler: Handler = builder.handler;
  const arrivals = collecting(builder, builder.expectsExceptions, () =>
    builder.within({ kind: "finally", run: cleanUp, outerHandler }, work),
  );
  const [unwinding, done] = [builder.label(), builder.label()];
  if (builder.isReachable) cleanUp();
  builder.jump(done);
  for (const [label] of arrivals) {
    builder.place(label);
    builder.jump(unwinding);
  }
  if (builder.place(unwinding)) {
    cleanUp();
    builder.jump(outerHandler(arrivals.length === 1 ? arrivals[0]?.[1] : undefined));
  }
  builder.place(done);
}

interface Clause {
  readonly label: Label;
  /** The classes that it names; undefined if it catches everything. */
  readonly catches: readonly string[] | undefined;
  readonly node: SyntaxNode;
}

function readClause(builder: Builder, node: SyntaxNode): Clause {
  const written = fieldsOf(node, "value").map((value) =>
    withoutParentheses(value.type === "as_pattern" ? (value.children[0] ?? value) : value),
  );
  const names = written
    .flatMap((one) => (isSequence(one) ? one.children : one))
    .map((one) => lastName(builder.syntax, one));
  const isBroad = names.length === 0 || names.some((name) => /^(?:Base)?Exception$|^$/.test(name));
  return { label: builder.label({ kind: "catch" }, node), catches: isBroad ? undefined : names, node };
}

/** An exception of an unknown class is taken to be one that the author expects. */
function dispatch(builder: Builder, type: ExceptionType, clauses: readonly Clause[]): void {
  const matching = clauses.find(({ catches }) => !catches || catches.some((name) => type?.includes(name)));
  // A name that is no built-in's may be an alias of the class, or a tuple of classes.
  const doubtful = clauses.filter(
    ({ catches }) => !type || catches?.some((name) => !/^[A-Z]\w*(?:Error|Exception|Interrupt|Exit)$/.test(name)),
  );
  const possible = matching ? [matching] : doubtful;
  for (const { label, node } of possible.slice(0, -1)) {
    const next = builder.label();
    builder.fork(label, next, node);
    builder.place(next);
  }
  builder.jump(possible.at(-1)?.label ?? builder.handler(type));
}

function withClauses(builder: Builder, clauses: readonly Clause[], work: () => void, otherwise?: SyntaxNode): void {
  const arrivals = collecting(builder, clauses.length > 0 || builder.expectsExceptions, work);
  const done = builder.label();
  lowerBlock(builder, otherwise);
  builder.jump(done);
  for (const [label, type] of arrivals) {
    builder.place(label);
    dispatch(builder, type, clauses);
  }
  for (const { label, node } of clauses) {
    if (!builder.place(label)) continue;
    if (node.type === "except_clause") {
      bind(builder, fieldOf(fieldOf(node, "value"), "alias"), UNKNOWN_OPERAND, node);
      lowerBlock(builder, childOf(node, "block"));
    }
    builder.jump(done);
  }
  builder.place(done);
}

export function lowerTry(builder: Builder, node: SyntaxNode): void {
  const clauses = node.children.filter(({ type }) => type === "except_clause").map((one) => readClause(builder, one));
  const lowerBody = (): void => lowerBlock(builder, fieldOf(node, "body"));
  const work = (): void => withClauses(builder, clauses, lowerBody, fieldOf(childOf(node, "else_clause"), "body"));
  const last = childOf(childOf(node, "finally_clause"), "block");
  if (last) withCleanup(builder, () => lowerBlock(builder, last), work);
  else work();
}

function lowerItems(builder: Builder, statement: SyntaxNode, [item, ...others]: readonly SyntaxNode[]): void {
  if (!item) return lowerBlock(builder, fieldOf(statement, "body"));
  const written = withoutParentheses(fieldOf(item, "value") ?? item);
  const source = written.type === "as_pattern" ? (written.children[0] ?? written) : written;
  const manager = lowerExpression(builder, source);
  const callMethod = (name: string, positional: readonly Operand[]): Operand | undefined => {
    const method =
      manager.shape?.kind === "instance" ? builder.names.method(manager.shape.definition, name) : undefined;
    return method && callFunction(builder, method, manager, { positional, named: new Map(), isExact: true }, source);
  };
  const entered = callMethod("__enter__", []);
  if (!entered) lend(builder, "__enter__", [manager], source, false);
  const isSelf =
    entered &&
    !entered.shape &&
    manager.shape?.kind === "instance" &&
    builder.names.method(manager.shape.definition, "__enter__")?.block.children.at(-1)?.children[0]?.type ===
      "identifier";
  bind(
    builder,
    fieldOf(written, "alias"),
    isSelf ? { ...entered, shape: manager.shape } : (entered ?? UNKNOWN_OPERAND),
    item,
  );
  const work = (): void => lowerItems(builder, statement, others);
  if (entered) return withCleanup(builder, () => callMethod("__exit__", []), work);
  if (!SWALLOWS_EXCEPTION.test(lastName(builder.syntax, fieldOf(source, "function")))) return work();
  withClauses(builder, [{ label: builder.label({ kind: "catch" }, item), catches: undefined, node: item }], work);
}

export function lowerWith(builder: Builder, node: SyntaxNode): void {
  lowerItems(builder, node, childOf(node, "with_clause")?.children ?? []);
}
