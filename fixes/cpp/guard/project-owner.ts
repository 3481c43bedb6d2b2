/** The project's own deleters, and its aliases of a `std::unique_ptr` with one. */
import { perProject, type Project } from "../../../analysis/api/database";
import { apiOf, isCall } from "../../../analysis/api/ir";
import { baseName, type Alias, type ClassOutline, type FunctionOutline } from "../../../analysis/api/syntax";
import type { OwnershipRange } from "../obligations/ownership-range";
import { canThrow, releasesKind } from "../obligations/release-call";
import { filesInReach, isPublicAt, qualifierFor, templateHeadOf, wordsIn } from "./nameable";

export interface Owner {
  /** For a title. */
  readonly name: string;
  readonly type: string;
  /** It is spelled as a `std::unique_ptr`, and so needs `<memory>`. */
  readonly isStandard: boolean;
  /** The library call that its deleter makes, if it makes no other. */
  readonly onlyCall: string | undefined;
}

/** A variable's type, and what that points to. */
interface Handle {
  readonly declared: string;
  readonly pointee: string;
}

/** The one `operator()` of a class that has no state, if it releases this kind of resource. */
function operatorOf(
  { body, acquired }: OwnershipRange,
  deleter: ClassOutline | undefined,
): FunctionOutline | undefined {
  const { project } = body;
  if (!deleter || deleter.fields.length > 0 || deleter.prototypes.length !== 1) return undefined;
  const [call] = project.symbols.definitions(deleter, "operator()");
  return call && !canThrow(project, call) && releasesKind(project, call, acquired.kind) ? call : undefined;
}

function onlyCallOf(project: Project, outline: FunctionOutline): string | undefined {
  const [call, ...others] = project.cfg(outline)?.nodes.filter(isCall) ?? [];
  return call && others.length === 0 ? apiOf(call)?.name : undefined;
}

function takesAny({ parameters: [only] }: FunctionOutline, { declared }: Handle): boolean {
  return only?.type.indirections === 1 && /^(?:void|[A-Z])$/.test(baseName(only.type)) && !declared.startsWith("const");
}

function takesHandle(
  { acquired }: OwnershipRange,
  { parameters: [only] }: FunctionOutline,
  { declared }: Handle,
): boolean {
  return only?.type.indirections === 0 && baseName(only.type) === declared && acquired.kind.representation === "opaque";
}

function fromAlias(ownership: OwnershipRange, path: string, alias: Alias, handle: Handle): Owner | undefined {
  const { body } = ownership;
  const { project } = body;
  const { type, scope, name } = alias;
  const written = baseName(type) === "unique_ptr" ? type.templateArguments[1] : undefined;
  const call = written && operatorOf(ownership, project.symbols.resolve(written, { path, scope }).outline);
  if (!call) return undefined;
  const text = project.files.text.get(path) ?? "";
  const head = new RegExp(
    `(template\\s*<\\s*(?:typename|class) (\\w+)\\s*>\\s*)?using ${name}\\s*=\\s*std::unique_ptr<([^,]*),`,
  ).exec(text);
  if (!head || /[>,]\s*$/.test(text.slice(Math.max(0, head.index - 40), head.index))) return undefined;
  const qualifier = qualifierFor(body, { scope, nameSpan: { path, start: head.index, end: head.index } });
  const [, , parameter, element = ""] = head;
  const isGeneric = parameter === element.trim() && takesAny(call, handle);
  if (qualifier === undefined || !(isGeneric || (!parameter && takesHandle(ownership, call, handle)))) return undefined;
  const spelled = qualifier + name + (isGeneric ? `<${handle.pointee}>` : "");
  return { name, type: spelled, isStandard: false, onlyCall: onlyCallOf(project, call) };
}

function fromDeleter(ownership: OwnershipRange, deleter: ClassOutline, handle: Handle): Owner | undefined {
  const { body } = ownership;
  const { project } = body;
  const call = deleter.bases.length === 0 ? operatorOf(ownership, deleter) : undefined;
  if (!call?.enclosingClass || !isPublicAt(project, deleter, call.nameSpan.start)) return undefined;
  const qualifier = templateHeadOf(project, deleter) === undefined ? qualifierFor(body, deleter) : undefined;
  const pointer = /using pointer = (\w+) ;/.exec(wordsIn(project, deleter.body))?.[1];
  const fits = takesHandle(ownership, call, handle) || (takesAny(call, handle) && handle.declared.endsWith("*"));
  if (qualifier === undefined || !fits || (pointer ?? handle.declared) !== handle.declared) return undefined;
  return {
    name: `std::unique_ptr and ${deleter.name}`,
    type: `${body.std}::unique_ptr<${pointer ?? handle.pointee}, ${qualifier}${deleter.name}>`,
    isStandard: true,
    onlyCall: onlyCallOf(project, call),
  };
}

const ownersIn = perProject(({ files }, path: string) => {
  const { aliases, classes } = files.declarations.get(path);
  return {
    aliases: aliases.filter(({ type }) => baseName(type) === "unique_ptr"),
    deleters: classes.filter(({ prototypes }) => prototypes.length === 1 && prototypes[0]?.name === "operator()"),
  };
});

/** An alias if there is one, as it is the shorter. */
export function projectOwner(ownership: OwnershipRange, handle: Handle): Owner | undefined {
  const { body } = ownership;
  const { project, layout } = body;
  const paths = [...project.files.included.get(layout.path)];
  const found = [
    ...paths.flatMap((path) =>
      ownersIn(project, path).aliases.map((alias) => ({ path, owner: fromAlias(ownership, path, alias, handle) })),
    ),
    ...paths.flatMap((path) =>
      ownersIn(project, path).deleters.map((deleter) => ({ path, owner: fromDeleter(ownership, deleter, handle) })),
    ),
  ].filter(({ owner }) => owner);
  const reached =
    found.length > 0 ? filesInReach(body.project, body.layout.path, body.cfg.outline.span.start) : undefined;
  return found.find(({ path }) => reached?.has(path))?.owner;
}
