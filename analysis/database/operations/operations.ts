/** A call of a GPU library with its arguments by their roles, also where a thin wrapper makes it. */
import areEqual from "fast-deep-equal/es6";
import { flatMap } from "../../base/collections";
import type { Node, Value } from "../../ir/cfg";
import { cudaApiOf, isCall, isRepetition, type CallNode } from "../../ir/search";
import { libraryFunction, type ApiFunction } from "../../models/lookup";
import { directionNamed, isSizedAllocator, type Direction } from "../../models/transfers";
import type { Role } from "../../models/types";
import type { FunctionOutline } from "../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import { ancestorsOf, descendantsOf, encloses } from "../../syntax/tree";
import { argumentsOf, Expressions } from "../expressions/expressions";
import { lastingPerProject, perProject } from "../per-project";
import type { Project } from "../project";

/** In tokens. A longer function does more than pass its arguments on. */
const MAX_WRAPPER_SIZE = 80;

export interface Operation {
  readonly node: CallNode;
  readonly api: ApiFunction;
  readonly action: ApiFunction["action"] | "allocate";
  readonly isWrapped: boolean;
  /** A wrapper gives the memory as its result, and so has no `destination`. */
  readonly returnsMemory?: boolean;
  readonly direction: Direction | undefined;
  /** An allocation's `destination` is the address of its pointer. */
  readonly syntax: Readonly<Partial<Record<Role, SyntaxNode>>>;
  readonly values: Readonly<Partial<Record<Role, Value>>>;
}

type Positions = readonly (readonly [Role, number])[];

function positionsIn(api: ApiFunction): Positions {
  return Object.entries(isSizedAllocator(api) ? { destination: 0, byteCount: 1 } : (api.roles ?? {})) as [
    Role,
    number,
  ][];
}

function argumentsAt({ syntax, instruction }: CallNode, positions: Positions): Pick<Operation, "syntax" | "values"> {
  const pick = <Item>(items: readonly Item[]): Partial<Record<Role, Item>> =>
    Object.fromEntries(positions.map(([role, at]) => [role, items[at]]));
  return { syntax: pick(argumentsOf(syntax)), values: pick(instruction.arguments) };
}

function directOperation(code: Expressions, node: CallNode): Operation | undefined {
  const api = cudaApiOf(node);
  const action = api && (isSizedAllocator(api) ? "allocate" : api.action);
  if (!api || !action) return undefined;
  const given = argumentsAt(node, positionsIn(api));
  const direction = api.direction ?? directionNamed(code.text(given.syntax.direction));
  return { node, api, action, isWrapped: false, direction, ...given };
}

/** It copies, fills or allocates. */
function isTransferName(name: string): boolean {
  const api = libraryFunction(name);
  return api !== undefined && (api.action === "copy" || api.action === "fill" || isSizedAllocator(api));
}

function mayBeWrapper({ size, mentions }: FunctionOutline): boolean {
  return size <= MAX_WRAPPER_SIZE && [...mentions].some(isTransferName);
}

const namesWrapper = lastingPerProject("wraps a transfer", ({ files }, name) =>
  files.index.definers
    .get(name)
    .function.some((path) => files.spellsCudaCall.get(path) && files.functionsNamed(path, name).some(mayBeWrapper)),
);

/** Told without parsing the function. */
export function mayHaveOperations(project: Project, outline: FunctionOutline): boolean {
  const isWrapper = (name: string): boolean => project.files.index.defines(name) && namesWrapper(project, name);
  return project.relevance.matters(outline) || [...outline.mentions].some(isWrapper);
}

/** What a wrapper does, and which of its parameters it passes on. */
type Forwarding = Pick<Operation, "api" | "action" | "direction" | "returnsMemory"> & { readonly positions: Positions };

/** Every result but null is a local that only this allocation sets, and that no other call has filled. */
function returnsAllocation(code: Expressions, { action, syntax }: Operation): boolean {
  const address = code.bare(syntax.destination);
  const local = action === "allocate" && code.isAddress(address) ? code.local(fieldOf(address, "argument")) : undefined;
  if (local?.role !== "local" || code.changesOf(local).length > 1) return false;
  const isPassedOn = (use: SyntaxNode): boolean =>
    !encloses(address ?? use, use) &&
    ancestorsOf(use).some((outer) => outer.type === "argument_list" && !code.castOf(outer.parent));
  if (local.uses.some(isPassedOn)) return false;
  const isNull = (value: SyntaxNode | undefined): boolean => !code.local(value) && code.constant(value) === 0;
  const results = descendantsOf(code.cfg.body)
    .flatMap(({ type, children }) => (type === "return_statement" ? [children[0]] : []))
    .filter((value) => !isNull(value));
  return (
    local.initializers.every(isNull) && results.length > 0 && results.every((value) => code.local(value) === local)
  );
}

function findForwarding(project: Project, wrapper: FunctionOutline): Forwarding | undefined {
  const cfg = mayBeWrapper(wrapper) ? project.cfg(wrapper) : undefined;
  if (!cfg) return undefined;
  const inside = new Expressions(project, cfg);
  const [inner, ...more] = flatMap(cfg.nodes.filter(isCall), (call) => directOperation(inside, call) ?? []);
  if (!inner || more.length > 0) return undefined;
  const positions = flatMap(positionsIn(inner.api), ([name]): Positions => {
    const local = inside.local(inner.syntax[name]);
    const at = local && inside.changesOf(local).length === 0 ? inside.locals.indexOf(local) : -1;
    return at >= 0 && at < wrapper.parameters.length ? [[name, at]] : [];
  });
  const { api, action, direction } = inner;
  return { api, action, direction, positions, returnsMemory: returnsAllocation(inside, inner) };
}

/** An edit that leaves it as it was does not make the wrapper's callers be checked again. */
const forwardingOf = perProject(findForwarding, areEqual);

function wrappedOperation({ project }: Expressions, node: CallNode): Operation | undefined {
  const { callee, role } = node.instruction;
  const [wrapper, ...others] = callee.kind === "project" && !role ? callee.candidates : [];
  const forwarding = wrapper && others.length === 0 ? forwardingOf(project, wrapper) : undefined;
  if (!forwarding) return undefined;
  const { positions, ...inner } = forwarding;
  return { ...inner, node, isWrapped: true, ...argumentsAt(node, positions) };
}

export function operationAt(code: Expressions, node: Node): Operation | undefined {
  return isCall(node) ? (directOperation(code, node) ?? wrappedOperation(code, node)) : undefined;
}

export function operationsIn(code: Expressions): Operation[] {
  const all = flatMap(code.cfg.nodes, (node) => operationAt(code, node) ?? []);
  return all.filter(({ node }) => !isRepetition(code.cfg, node));
}

/** The definitions that the call may reach, if each can be read. */
export function calleesOf(project: Project, { instruction: { callee } }: CallNode): Expressions[] | undefined {
  const cfgs = callee.kind === "project" ? callee.candidates.map((outline) => project.cfg(outline)) : [undefined];
  return cfgs.every((cfg) => cfg !== undefined) ? cfgs.map((cfg) => new Expressions(project, cfg)) : undefined;
}
