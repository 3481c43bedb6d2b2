/** Memory that a standard smart pointer is given, and that its deleter cannot release. With none, it will `delete`. */
import type { Filling, Project } from "../../../analysis/api/database";
import {
  apiOf,
  callBehind,
  isCall,
  placeIn,
  Types,
  valuesIn,
  variableIn,
  viewpointOf,
  withLambdas,
  type CallNode,
  type Cfg,
  type Node,
  type Place,
  type Value,
  type Variable,
} from "../../../analysis/api/ir";
import { baseName, fieldOf, readType, userOf, type SyntaxNode, type Type } from "../../../analysis/api/syntax";

export interface Adoption {
  readonly node: Node;
  readonly value: Value;
  /** `unique_ptr` or `shared_ptr`. */
  readonly owner: string;
  readonly filling: Filling;
  /** The one release that its deleter makes. */
  readonly release?: CallNode;
}

/** The pointer that the node gives to an object of a type as it is written. An alias may hide a deleter. */
function handOverAt(project: Project, cfg: Cfg, { instruction, syntax }: Node): [Value, Type | undefined] | undefined {
  if (instruction.kind === "escape") {
    const name = fieldOf(syntax, syntax?.type === "call_expression" ? "function" : "type");
    const [value] = instruction.values;
    return name && value && instruction.surely ? [value, readType(cfg.syntax.tokensOf(name))] : undefined;
  }
  if (instruction.kind !== "assign" || !instruction.target.owning) return undefined;
  const { target, value } = instruction;
  if (target.kind === "variable") return [value, target.variable.type];
  const owner = target.kind === "field" && typeof target.owner === "object" ? target.owner : undefined;
  return owner && target.kind === "field"
    ? [value, project.symbols.field(owner, target.name)?.declared.type]
    : undefined;
}

/** A constructor or `reset` that takes the pointer alone. */
function hasOneArgument(syntax: SyntaxNode | undefined): boolean {
  const list = fieldOf(syntax, "arguments") ?? fieldOf(syntax, "value") ?? fieldOf(syntax, "parameters");
  return /^(?:argument|initializer|parameter)_list$/.test(list?.type ?? "") && list?.children.length === 1;
}

function deletesByDefault(project: Project, { outline }: Cfg, type: Type | undefined): boolean {
  const [element, deleter] = type?.templateArguments ?? [];
  if (!element || deleter || !/^(?:std,)?(?:unique|shared)_ptr$/.test(type?.name.join() ?? "")) return false;
  const types = new Types(project.symbols, viewpointOf(outline));
  if (!/^(?:unique|shared)$/.test(types.know(type)?.category ?? "")) return false;
  // A class may have an `operator delete` or a `std::default_delete` of its own.
  const category = types.know({ ...element, indirections: 0, isArray: false })?.category;
  return category === "plain" || /^[A-Z]$/.test(baseName(element));
}

/** Of a `unique_ptr` whose deleter is a class that gives its argument to one library call, and does no more with it. */
function releaseOfDeleter(project: Project, { outline }: Cfg, written: Type | undefined): CallNode | undefined {
  const { symbols } = project;
  const type = written && symbols.resolve(written, viewpointOf(outline)).type;
  const deleter = baseName(type) === "unique_ptr" ? type?.templateArguments[1] : undefined;
  const owner = deleter && symbols.resolve(deleter, viewpointOf(outline)).outline;
  const [only, ...others] = owner ? symbols.definitions(owner, "operator()") : [];
  const cfg = only && others.length === 0 ? project.cfg(only) : undefined;
  const uses = cfg?.nodes
    .filter(isCall)
    .filter(({ instruction }) => instruction.arguments.some((value) => variableIn(value) === cfg.parameters[0]));
  return uses?.length === 1 && uses[0] && apiOf(uses[0])?.releases.length ? uses[0] : undefined;
}

/** Undefined if the variable may also get something else, other than null. */
function fillingsOfLocal(cfg: Cfg, variable: Variable): Filling[] | undefined {
  const isOwn = (place: Place | undefined): boolean => place?.kind === "variable" && place.variable === variable;
  const fillings: Filling[] = [];
  for (const node of withLambdas(cfg).flatMap(({ nodes }) => nodes)) {
    const { instruction } = node;
    let source: CallNode | undefined;
    if (instruction.kind === "assign" && isOwn(instruction.target)) {
      const isUnset =
        instruction.value.kind === "unknown" &&
        node.syntax?.type.endsWith("declarator") &&
        !fieldOf(node.syntax, "value");
      if (isUnset || instruction.value.kind === "constant") continue;
      source = callBehind(cfg, instruction.value);
    } else if (isCall(node) && mayFill(node, isOwn)) source = node;
    else if (valuesIn(instruction).some((value) => value.kind === "address" && isOwn(value.place))) return undefined;
    else continue;
    const acquires = source && apiOf(source)?.acquires[0];
    if (!source || !acquires) return undefined;
    fillings.push({ node: source, acquires });
  }
  return fillings;
}

/** Any function but a library's may take it by reference. */
function mayFill(
  { instruction: { callee, arguments: values }, syntax }: CallNode,
  isOwn: (place: Place | undefined) => boolean,
): boolean {
  const isByReference = (at: number): boolean =>
    callee.kind === "project"
      ? callee.candidates.some(({ parameters }) => parameters[at]?.type.isReference)
      : callee.kind === "unknown" || callee.kind === "value";
  return values.some((value, at) => {
    if (!isOwn(placeIn(value))) return false;
    // The graph has a smart pointer that is made on the spot stand for the variable.
    return value.kind === "read" ? isByReference(at) && userOf(value.syntax)?.parent === syntax : true;
  });
}

/** The acquisition, if the value can come from none but its kind. */
function sourceOf(cfg: Cfg, value: Value): Filling | undefined {
  const variable = variableIn(value);
  const call = callBehind(cfg, value);
  const acquires = call && apiOf(call)?.acquires[0];
  if (call) return acquires && { node: call, acquires };
  if (variable?.role !== "local" || variable.cfg !== cfg || variable.type?.isReference) return undefined;
  const fillings = fillingsOfLocal(cfg, variable) ?? [];
  return new Set(fillings.map(({ acquires: { kind } }) => kind)).size === 1 ? fillings[0] : undefined;
}

/** After `release()`, the pointer may get to the call that fits. */
function letsGo(cfg: Cfg): boolean {
  return cfg.syntax.tokens.some(({ text }, at, tokens) => text === "release" && tokens[at + 2]?.text === ")");
}

export function adoptionsIn(project: Project, cfg: Cfg): Adoption[] {
  const adoptions: Adoption[] = [];
  for (const node of cfg.nodes) {
    const handOver = handOverAt(project, cfg, node);
    if (!handOver || !hasOneArgument(node.syntax)) continue;
    const [value, type] = handOver;
    const release = releaseOfDeleter(project, cfg, type);
    const filling = release || deletesByDefault(project, cfg, type) ? sourceOf(cfg, value) : undefined;
    if (!filling || filling.node.index > node.index || letsGo(cfg)) continue;
    const { kind, call } = filling.acquires;
    const fits = release ? apiOf(release)?.releases.some((one) => one.kind === kind) : call.isOperator;
    if (!fits) adoptions.push({ node, value, owner: baseName(type), filling, release });
  }
  return adoptions;
}
