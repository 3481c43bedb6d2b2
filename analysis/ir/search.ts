/** Questions that the shape of a graph answers, with no execution. */
import { flatMap } from "../base/collections";
import { isHostLibrary, type ApiFunction } from "../models/lookup";
import {
  successors,
  type Call,
  type Cfg,
  type Instruction,
  type Node,
  type Place,
  type Value,
  type Variable,
} from "./cfg";

export type CallNode = Node & { readonly instruction: Call };

export function isCall(node: Node): node is CallNode {
  return node.instruction.kind === "call";
}

export function withLambdas(cfg: Cfg): Cfg[] {
  return [cfg, ...flatMap(cfg.lambdas, withLambdas)];
}

export function apiOf({ instruction }: Node): ApiFunction | undefined {
  return instruction.kind === "call" && instruction.callee.kind === "api" ? instruction.callee.api : undefined;
}

/** Like `apiOf`, without the C, C++ and MPI libraries. */
export function cudaApiOf(node: Node): ApiFunction | undefined {
  const api = apiOf(node);
  return api && !isHostLibrary(api.library) ? api : undefined;
}

export function isCalledAtOnce({ body }: Cfg): boolean {
  let lambda = body.parent;
  while (lambda?.parent?.type === "parenthesized_expression") lambda = lambda.parent;
  return lambda?.field === "function";
}

/** The lambda that the variable is declared with. */
export function lambdaHeldBy({ cfg, declaration }: Variable): Cfg | undefined {
  return declaration && cfg.lambdas.find(({ body }) => body.parent?.parent?.parent === declaration);
}

export function releasesSomething({ nodes }: Cfg): boolean {
  return nodes.some((node) => (apiOf(node)?.releases.length ?? 0) > 0);
}

export function isLaunch({ instruction }: Node): boolean {
  return instruction.kind === "call" && instruction.callee.kind === "borrower" && instruction.callee.isLaunch === true;
}

/** The nodes that some path from `start` meets, itself included. A path ends at the first node that `stopsAt`. */
export function reachable(start: Node | undefined, stopsAt?: (node: Node) => boolean): Set<Node> {
  const found = new Set(start ? [start] : []);
  for (const node of found) if (!stopsAt?.(node)) for (const next of successors(node)) found.add(next);
  return found;
}

export function placeIn(value: Value | undefined): Place | undefined {
  return value?.kind === "read" || value?.kind === "address" ? value.place : undefined;
}

/** The variable, if the value is just what that variable holds. */
export function variableIn(value: Value | undefined): Variable | undefined {
  return value?.kind === "read" && value.place.kind === "variable" ? value.place.variable : undefined;
}

/** What a field or an element is reached through. */
export function baseOf(place: Place): Value | undefined {
  return place.kind === "field" ? place.object : place.kind === "pointee" ? place.pointer : undefined;
}

/** The variable or global that an access path starts from. */
export function rootPlace(place: Place | undefined): Place | undefined {
  const base = place && baseOf(place);
  return base ? rootPlace(placeIn(base)) : place;
}

/** Equal for two spellings of one access path, whatever their indices. */
export function pathKey(place: Place | undefined): string {
  if (!place) return "?";
  if (place.kind === "variable") return place.variable.id;
  if (place.kind === "global") return `::${place.name}`;
  return `${pathKey(placeIn(baseOf(place)))}${place.kind === "field" ? `.${place.name}` : "*"}`;
}

/** The value and all that it is made of. */
export function partsOf(value: Value | undefined): Value[] {
  if (!value) return [];
  const place = placeIn(value);
  const inner = value.kind === "operation" ? value.operands : place ? [baseOf(place)] : [];
  return [value, ...flatMap(inner, partsOf)];
}

/** Every value that the instruction evaluates, with its parts. */
export function valuesIn(instruction: Instruction): Value[] {
  switch (instruction.kind) {
    case "assign":
      return flatMap([instruction.value, baseOf(instruction.target)], partsOf);
    case "call":
      return flatMap([instruction.receiver, ...instruction.arguments], partsOf);
    case "branch":
      return partsOf(instruction.condition);
    case "return":
      return partsOf(instruction.value);
    case "escape":
      return flatMap(instruction.values, partsOf);
    default:
      return [];
  }
}

/** All that the function assigns to a variable. */
export function valuesGivenTo({ nodes }: Cfg, variable: Variable): Value[] {
  const values: Value[] = [];
  for (const { instruction } of nodes) {
    if (
      instruction.kind === "assign" &&
      instruction.target.kind === "variable" &&
      instruction.target.variable === variable
    )
      values.push(instruction.value);
  }
  return values;
}

/** The call that the value is the result of. */
export function callBehind({ nodes }: Cfg, value: Value | undefined): CallNode | undefined {
  const variable = variableIn(value);
  if (variable?.role !== "temporary") return undefined;
  return nodes.find((node): node is CallNode => isCall(node) && node.instruction.result === variable);
}

/** The call stands as a statement, perhaps cast to void. */
export function isDiscarded({ syntax }: CallNode): boolean {
  const user = syntax?.parent?.type === "cast_expression" ? syntax.parent.parent : syntax?.parent;
  return user?.type === "expression_statement";
}

/** The member of `this` that the place is. */
export function memberAt(place: Place | undefined): string | undefined {
  const object = place?.kind === "field" && place.object.kind === "read" ? place.object.place : undefined;
  return place?.kind === "field" && object?.kind === "variable" && object.variable.role === "this"
    ? place.name
    : undefined;
}

/** A check that evaluates its argument twice makes the call again, only to describe its failure. */
export function isRepetition({ nodes }: Cfg, call: Node): boolean {
  const isTwin = (node: Node): boolean =>
    node.span.start === call.span.start &&
    node.syntax !== call.syntax &&
    isCall(node) &&
    isCall(call) &&
    node.instruction.name === call.instruction.name;
  return nodes.slice(0, call.index).some(isTwin);
}
