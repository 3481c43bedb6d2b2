/** The exceptions of code that is not in the project, where a model tells of them. */
import {
  ensuresElement,
  isCheckedAccess,
  isThrowingFunction,
  isThrowingMethod,
  type ThrowCause,
} from "../../../models/throwing";
import { baseName } from "../../../syntax/declarators";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { KnownType } from "../resolve/types";
import type { Builder } from "./builder";

/** It follows the call itself, so that what the arguments hand over is not lost by it. */
function emitThrow(builder: Builder, name: string, mayThrow: ThrowCause, node: SyntaxNode): void {
  const [callee, onThrow] = [{ kind: "borrower" } as const, builder.handler];
  builder.emit(
    { kind: "call", name, callee, receiver: undefined, arguments: [], result: undefined, mayThrow, onThrow },
    node,
  );
}

/** After the call of a function or a constructor. */
export function noteThrowingFunction(builder: Builder, qualified: readonly string[], node: SyntaxNode): void {
  if (isThrowingFunction(qualified)) emitThrow(builder, qualified.join("::"), "failure", node);
}

/** The function asks what the container holds, or fills it. Any use of it that is no access counts, as in `if (found)`. */
function isEnsured({ cfg: { syntax } }: Builder, object: SyntaxNode): boolean {
  const { text: name, kind } = syntax.token(object.last);
  const isEnsuring = (at: number): boolean => {
    const [next, method] = [syntax.tokens[at + 1]?.text ?? "", syntax.tokens[at + 2]?.text ?? ""];
    return next !== "." && next !== "->" ? true : ensuresElement(method);
  };
  return kind !== "name" || syntax.tokens.some(({ text }, at) => text === name && isEnsuring(at));
}

export function noteThrowingMethod(
  builder: Builder,
  type: KnownType | undefined,
  name: string,
  node: SyntaxNode,
): void {
  if (type?.category === "foreign" && isThrowingMethod(baseName(type.type), name))
    return emitThrow(builder, name, "failure", node);
  if (type?.category !== "container" || !isCheckedAccess(name)) return;
  const object = fieldOf(fieldOf(node, "function"), "argument");
  // A literal position states what the author knows of the size.
  const isLiteral = fieldOf(node, "arguments")?.children[0]?.type === "number_literal";
  if (object && !isLiteral && !isEnsured(builder, object)) emitThrow(builder, name, "precondition", node);
}
