/** The project's own alias of a `std::unique_ptr` whose deleter releases this kind of resource. */
import { perProject, type Project } from "../../../analysis/api/database";
import { baseName, type Alias, type FunctionOutline } from "../../../analysis/api/syntax";
import { isCompiledWith } from "../../edit/conditionals";
import type { OwnershipRange } from "../obligations/ownership-range";
import { canThrow, releasesKind } from "../obligations/release-call";

/** The one `operator()` of a deleter that has no state. */
function deleterOf(project: Project, { type, scope }: Alias, path: string): FunctionOutline | undefined {
  const written = baseName(type) === "unique_ptr" ? type.templateArguments[1] : undefined;
  const deleter = written && project.symbols.resolve(written, { path, scope }).outline;
  if (!deleter || deleter.fields.length > 0 || deleter.prototypes.length !== 1) return undefined;
  const [call] = project.symbols.definitions(deleter, "operator()");
  return call && !canThrow(project, call) ? call : undefined;
}

const filesWithOwners = perProject(({ files }, path: string) =>
  [...files.included.get(path)].filter((file) => files.text.get(file)?.includes("unique_ptr")),
);

/** The type of a guard for a variable of type `declared`, which points to `pointee`. */
export function projectOwner(
  { body, acquired }: OwnershipRange,
  declared: string,
  pointee: string,
): string | undefined {
  const { project, layout, cfg } = body;
  for (const path of filesWithOwners(project, layout.path)) {
    const text = project.files.text.get(path) ?? "";
    for (const alias of project.files.outline.get(path).aliases) {
      const isInScope = alias.scope.every((name, at) => cfg.outline.scope[at] === name);
      const call = isInScope ? deleterOf(project, alias, path) : undefined;
      if (!call) continue;
      const head = new RegExp(
        `(template\\s*<\\s*(?:typename|class) (\\w+)\\s*>\\s*)?using ${alias.name}\\s*=\\s*std::unique_ptr<([^,]*),`,
      ).exec(text);
      if (
        !head ||
        !releasesKind(project, call, acquired.kind) ||
        /[>,]\s*$/.test(text.slice(Math.max(0, head.index - 40), head.index))
      )
        continue;
      if (
        path === layout.path &&
        (head.index > cfg.outline.span.start || !isCompiledWith(text, head.index, cfg.outline.span.start))
      )
        continue;
      const [, , parameter, element = ""] = head;
      const takes = call.parameters[0]?.type;
      const takesAny =
        takes?.indirections === 1 && /^(?:void|[A-Z])$/.test(baseName(takes)) && !declared.startsWith("const");
      if (parameter === element.trim() && takesAny) return `${alias.name}<${pointee}>`;
      if (!parameter && baseName(takes) === declared && acquired.kind.representation === "opaque") return alias.name;
    }
  }
  return undefined;
}
