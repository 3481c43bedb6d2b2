/** Classes whose objects hold CUDA resources. */
import { viewpointOf } from "../frontends/cpp/resolve/symbols";
import type { Cfg } from "../ir/cfg";
import { readType } from "../syntax/declarators";
import type { ClassOutline } from "../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../syntax/parser";
import type { Project } from "./project";

export function releasesCuda(project: Project, owner: ClassOutline): boolean {
  return project.relevance.mayHave("releases", project.symbols.destructor(owner)?.mentions ?? []);
}

/** The class that `new`, `make_unique` or `make_shared` makes here, if its destructor releases a CUDA resource. */
export function ownerMadeBy(project: Project, { syntax, outline }: Cfg, node: SyntaxNode): ClassOutline | undefined {
  const written = fieldOf(node, node.type === "new_expression" ? "type" : "function");
  const spelled = written && readType(syntax.tokensOf(written));
  const isFactory = /^make_(?:unique|shared)$/.test(spelled?.name.at(-1) ?? "");
  const type = node.type === "new_expression" ? spelled : isFactory ? spelled?.templateArguments[0] : undefined;
  const owner = type && project.symbols.resolve(type, viewpointOf(outline)).outline;
  return owner && type.indirections === 0 && releasesCuda(project, owner) ? owner : undefined;
}
