/** The `__init__` that `@dataclass` writes. */
import { DATACLASS } from "../../../models/python/standard";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { PythonClass } from "../definitions";
import { lastName } from "../tree";
import type { Arguments } from "./arguments";
import type { Builder, Operand } from "./builder";
import { valueOf } from "./tuples";
import { fieldPlace } from "./variables";

/** Those of `name: type`, in order. Undefined if the parameters are others, or code of the class works on them. */
function fieldsOf({ members, superclasses, marks }: PythonClass): string[] | undefined {
  const { syntax, classes } = members.module;
  const [node] = [...classes].find(([, one]) => one.members === members) ?? [];
  if (marks.join() !== DATACLASS || superclasses.length > 0 || members.bindings.has("__post_init__")) return undefined;
  const declarations = (fieldOf(node, "body")?.children ?? [])
    .flatMap(({ children }) => children)
    .filter((one) => one.type === "assignment" && fieldOf(one, "type"));
  const isUnusual = (one: SyntaxNode): boolean =>
    syntax.tokensOf(one).some(({ text }) => /^(?:ClassVar|InitVar|KW_ONLY|init|kw_only)$/.test(text));
  return declarations.some(isUnusual) ? undefined : declarations.map((one) => lastName(syntax, fieldOf(one, "left")));
}

/** Undefined if the class is no plain dataclass, or the arguments cannot be matched. */
export function fillDataclass(
  builder: Builder,
  definition: PythonClass,
  { positional, named, isExact }: Arguments,
  syntax: SyntaxNode,
): Operand | undefined {
  const fields = fieldsOf(definition);
  if (!fields || !isExact || positional.length > fields.length) return undefined;
  const object: Operand = { value: builder.newObject(syntax), shape: { kind: "instance", definition } };
  fields.forEach((name, at) => {
    const given = positional[at] ?? named.get(name);
    if (given) builder.assign(fieldPlace(builder, object, name), valueOf(builder, given), syntax);
  });
  return object;
}
