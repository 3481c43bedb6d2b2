/** A method that empties an attribute which owns a handle, and leaves the release to no one. */
import type { PythonClass, PythonFunction } from "../../frontends/python/definitions";
import { lastName } from "../../frontends/python/tree";
import type { Cfg, Node } from "../../ir/cfg";
import { memberAt } from "../../ir/search";
import { isReleaseName } from "../../models/naming";
import type { ResourceKind } from "../../models/types";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import { ancestorsOf } from "../../syntax/tree";
import type { Drop } from "../front-end";
import type { Project } from "../project";
import type { Holder } from "./handle-flow";
import { fateOf } from "./holders";
import { methodsOf, namesReachedFrom, teardownsOf } from "./teardowns";

/** `None`, `0`, `[]`, `{}` or `[None] * n`. */
function isEmpty(value: SyntaxNode | undefined): boolean {
  if (value?.type === "binary_operator") return value.children[0]?.type === "list" && isEmpty(value.children[0]);
  return /^(?:none|integer|list|dictionary)$/.test(value?.type ?? "") && value?.children.every(isEmpty) === true;
}

/** It stands in the branch of an `if` that has found the attribute filled. */
function isKnownFilled({ syntax }: Cfg, assignment: SyntaxNode, name: string): boolean {
  const asksForIt = (test: SyntaxNode | undefined): boolean => {
    if (!test) return false;
    const words = syntax.tokensOf(test).map(({ text }) => text);
    if (test.type === "boolean_operator") return !words.includes("or") && test.children.some(asksForIt);
    const isNotNull = test.type === "comparison_operator" && / (?:is not None|!= 0)$/.test(words.join(" "));
    return lastName(syntax, isNotNull ? test.children[0] : test) === name;
  };
  return ancestorsOf(assignment).some(
    ({ field, parent }) => field === "consequence" && asksForIt(fieldOf(parent, "condition")),
  );
}

/** After a release that failed, there is nothing left to do with the handle. */
function isInHandler(assignment: SyntaxNode): boolean {
  return ancestorsOf(assignment).some(({ type }) => type === "except_clause");
}

function emptyingsIn(project: Project, method: PythonFunction, name: string, isEnding: boolean): Node[] {
  const cfg = method.mentions.has(name) ? project.cfg(method) : undefined;
  return (cfg?.nodes ?? []).filter(
    ({ instruction, syntax }) =>
      instruction.kind === "assign" &&
      instruction.target.kind === "field" &&
      memberAt(instruction.target) === name &&
      syntax?.type === "assignment" &&
      isEmpty(fieldOf(syntax, "right")) &&
      !isInHandler(syntax) &&
      (isEnding || (cfg !== undefined && isKnownFilled(cfg, syntax, name))),
  );
}

export function dropOf(project: Project, holder: Holder, owner: PythonClass, kind: ResourceKind): Drop | undefined {
  const [methods, teardowns] = [methodsOf(project, owner), teardownsOf(project, owner)];
  const drops = methods.flatMap((method) =>
    emptyingsIn(project, method, holder.name, teardowns.includes(method) || isReleaseName(method.name)).map(
      ({ span }) => ({ method, span }),
    ),
  );
  const fate = drops.length > 0 ? fateOf(project, [holder], kind) : undefined;
  // Only the attribute through which it is released owns it.
  if (!fate?.releasedFrom.has(holder.name)) return undefined;
  const dealers = [...fate.releasers, ...fate.movers];
  // A function outside the class may be reached by ways that its methods do not show.
  const outside = dealers.filter((dealer) => !methods.includes(dealer));
  const reaches = methods.map((method) => ({ method, names: namesReachedFrom(project, owner, [method]) }));
  const deals = (names: ReadonlySet<string>): boolean => dealers.some(({ name }) => names.has(name));
  return drops.find(({ method }) => {
    const callers = reaches.filter(({ names }) => names.has(method.name));
    return !callers.some(({ names }) => deals(names)) && !outside.some(({ mentions }) => mentions.has(method.name));
  });
}
