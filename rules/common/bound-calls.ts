/** What the rules for streams, arguments and launches read of Python: the calls of the bindings, by their roles. */
import type { CfgContext } from "../../analysis/api/database";
import { cudaApiOf, isCall, rootPlace, placeIn, type CallNode, type Value, type Variable } from "../../analysis/api/ir";
import type { ApiFunction, Role } from "../../analysis/api/models";
import { argumentsOf, spelling, type PythonCfg } from "../../analysis/api/python";
import type { SyntaxNode } from "../../analysis/api/syntax";
import type { Fix } from "../../fixes/fix";

export type PythonCode = CfgContext<PythonCfg>;

export interface BoundCall {
  readonly node: CallNode;
  readonly api: ApiFunction;
  readonly given: (role: Role) => Value | undefined;
}

/** Without those that a check helper makes. */
export function boundCallsIn({ cfg }: PythonCode): BoundCall[] {
  return cfg.nodes.filter(isCall).flatMap((node) => {
    const api = cfg.notes.inlined.has(node) ? undefined : cudaApiOf(node);
    return api ? { node, api, given: (role: Role) => node.instruction.arguments[api.roles?.[role] ?? -1] } : [];
  });
}

export function constantIn(value: Value | undefined): number | undefined {
  return value?.kind === "constant" ? value.value : undefined;
}

/** The `cells` of `cells.ctypes.data`. */
export function rootVariable(value: Value | undefined): Variable | undefined {
  const root = rootPlace(placeIn(value));
  return root?.kind === "variable" && root.variable.role !== "temporary" ? root.variable : undefined;
}

/** The argument as it is written, where the call gives each of them by position. */
export function writtenArgument({ node, api }: BoundCall, role: Role): SyntaxNode | undefined {
  const written = argumentsOf(node.syntax);
  const isInOrder =
    written.length === node.instruction.arguments.length && !written.some(({ type }) => /keyword|splat/.test(type));
  return isInOrder ? written[api.roles?.[role] ?? -1] : undefined;
}

export function textOf({ cfg }: PythonCode, node: SyntaxNode | undefined): string {
  return node ? spelling(cfg.syntax, node) : "";
}

export function replacing({ cfg }: PythonCode, title: string, node: SyntaxNode | undefined, text: string): Fix[] {
  return node ? [{ title, safety: "unsafe", edits: [{ ...cfg.syntax.span(node), text }] }] : [];
}
