/** Where the memory lies that a pointer expression names, as far as its own function shows. */
import { flatMap } from "../../base/collections";
import { apiOf, isCall, type CallNode } from "../../ir/search";
import { isPinningName } from "../../models/transfers";
import type { ResourceKind } from "../../models/types";
import { baseName } from "../../syntax/declarators";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import { encloses, userOf } from "../../syntax/tree";
import { argumentsOf, type Expressions } from "../expressions/expressions";
import type { Local } from "../expressions/locals";
import { operationAt } from "./operations";

export interface Memory {
  readonly local: Local;
  readonly space: NonNullable<ResourceKind["space"]>;
  /** The declaration or the allocation. */
  readonly origin: SyntaxNode;
  /** The variable is the memory, or owns it, so both end together. */
  readonly isAutomatic: boolean;
}

type Allocation = Pick<Memory, "space" | "origin">;

function allocationBy(code: Expressions, written: SyntaxNode | undefined): Allocation | undefined {
  const origin = code.bare(written);
  // A class may have an `operator new` of its own, and a placement names other memory.
  if (origin?.type === "new_expression") {
    const isPlain =
      !fieldOf(origin, "placement") && /^(?:primitive_type|sized_type)/.test(fieldOf(origin, "type")?.type ?? "");
    return isPlain ? { space: "pageable", origin } : undefined;
  }
  const call = origin && code.cfg.nodes.find((node) => node.syntax === origin && isCall(node));
  const wrapped = call && operationAt(code, call);
  const space = call && (wrapped?.returnsMemory ? wrapped.api : apiOf(call))?.acquires[0]?.kind.space;
  return origin && space && { space, origin };
}

function callsGiven({ cfg }: Expressions, use: SyntaxNode): CallNode[] {
  return cfg.nodes.filter(isCall).filter(({ syntax }) => argumentsOf(syntax).some((given) => encloses(given, use)));
}

/** What a use that changes the pointer gives it; nothing for null. */
function allocationsAt(code: Expressions, use: SyntaxNode): (Allocation | undefined)[] {
  const user = userOf(use);
  if (user?.type === "assignment_expression") {
    const value = fieldOf(user, "right");
    return code.constant(value) === 0 ? [] : [allocationBy(code, value)];
  }
  const [call] = callsGiven(code, use);
  const operation = call && operationAt(code, call);
  const space = operation?.action === "allocate" ? operation.api.acquires[0]?.kind.space : undefined;
  const isTarget = operation?.syntax.destination !== undefined && encloses(operation.syntax.destination, use);
  return [space && isTarget && call?.syntax ? { space, origin: call.syntax } : undefined];
}

/** A function that takes it by reference, as `swap` does, may point it elsewhere. */
function mayBeRedirected(code: Expressions, local: Local): boolean {
  return local.uses.some((use) => {
    const call = code.cfg.nodes.filter(isCall).find(({ syntax }) => syntax === use.parent?.parent);
    if (use.parent?.type !== "argument_list" || !call)
      return use.parent?.type === "argument_list" && !isLaunchPart(use);
    const { callee } = call.instruction;
    const at = use.parent.children.indexOf(use);
    if (callee.kind !== "project") return callee.kind === "unknown" || callee.kind === "value";
    return callee.candidates.some(({ parameters }) => parameters[at]?.type.isReference);
  });
}

function isLaunchPart(use: SyntaxNode): boolean {
  return use.parent?.parent?.parent?.type === "argument_list";
}

function pointedToBy(code: Expressions, local: Local): Memory | undefined {
  const initial = local.initializers.filter((value) => code.constant(value) !== 0);
  const all = [
    ...initial.map((value) => allocationBy(code, value)),
    ...flatMap(code.changesOf(local), (use) => allocationsAt(code, use)),
  ];
  const [first] = all;
  if (!first || all.some((other) => other?.space !== first.space) || mayBeRedirected(code, local)) return undefined;
  return { local, ...first, isAutomatic: false };
}

function storageOf(local: Local | undefined): Memory | undefined {
  if (local?.role !== "local" || local.type.isReference || !local.declarator) return undefined;
  return { local, space: "pageable", origin: local.declarator, isAutomatic: true };
}

/** With an allocator of its own, a vector may lie anywhere. */
function isPlainVector({ type }: Local): boolean {
  const isStandard = type.name[0] === "std" && type.indirections === 0;
  return (
    isStandard && (baseName(type) === "array" || (baseName(type) === "vector" && type.templateArguments.length === 1))
  );
}

function findMemory(code: Expressions, written: SyntaxNode | undefined): Memory | undefined {
  const node = code.bare(written);
  if (node?.type === "binary_expression")
    return code.operator(node) === "+" ? findMemory(code, node.children[0]) : undefined;
  const method = code.methodCall(node);
  const operand = code.isAddress(node) ? code.plain(fieldOf(node, "argument")) : undefined;
  if (operand && operand.type !== "subscript_expression") return storageOf(code.local(operand));
  const local = code.local(method?.name === "data" ? method.object : operand ? fieldOf(operand, "argument") : node);
  if (local?.role !== "local" || local.type.isReference) return undefined;
  if (local.type.isArray || (isPlainVector(local) && (method ?? operand))) return storageOf(local);
  return !method && code.typeOfLocal(local)?.category === "pointer" ? pointedToBy(code, local) : undefined;
}

export function memoryOf(code: Expressions, pointer: SyntaxNode | undefined): Memory | undefined {
  const memory = findMemory(code, pointer);
  const pins = ({ instruction }: CallNode): boolean => isPinningName(instruction.name);
  return memory?.space === "pageable" && code.cfg.nodes.filter(isCall).some(pins) ? undefined : memory;
}
