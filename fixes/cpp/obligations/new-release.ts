/** A release that the code does not have: the counterpart of the wrapper that acquired, or the library's own. */
import { calleeToken, symbolOf, type Acquired, type Project } from "../../../analysis/api/database";
import { apiOf, type Node } from "../../../analysis/api/ir";
import {
  isReleaseName,
  listedFunction,
  usualRelease,
  wordsOf,
  type Acquisition,
  type ResourceKind,
} from "../../../analysis/api/models";
import type { FunctionOutline } from "../../../analysis/api/syntax";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { discardOf, discardOfApi } from "./discard";
import { isUntyped, needsCast, typeOfPlace } from "./handle-type";
import { hasOtherSource } from "./other-source";
import type { OwnershipRange } from "./ownership-range";
import { argumentsOf, calleeOf, repeatable, sourceOf, spelledBeside, type Phrase } from "./phrase";
import { addressOf, assemble, canThrow, plain, releasesKind, respelled, type ReleaseCall } from "./release-call";

/** `pfn_cuMemAlloc` is undone by `pfn_cuMemFree`, if the project has that. */
function spelledLike(body: Body, { node, call, through }: Acquired, release: string): Phrase {
  const { owner } = body.cfg;
  // A method of that name would be called instead.
  const unhidden = (name: string): Phrase =>
    plain(owner && body.project.symbols.method(owner, name) ? `::${name}` : name);
  if (through !== "api" || call.isOperator) return unhidden(release);
  const { text: name, variables } = calleeOf(body.project, sourceOf(body), node, (word) =>
    respelled(word, call.name, release),
  );
  if (/^(?:(?:std)?::)?\w+$/.test(name) && name.replace(/.*::/, "") === release) return unhidden(name);
  if (calleeToken(body.cfg, node)?.text === call.name && !name.includes(release)) return { text: name, variables };
  const { files } = body.project;
  const isKnown = [...files.included.get(body.layout.path)].some((path) => files.text.get(path)?.includes(release));
  return isKnown ? { text: name, variables } : refuse("the project does not load the release function");
}

/** Whether the file can call a library's function: it includes the library's header, or calls that library already. */
export function isDeclaredIn({ files }: Project, path: string, name: string): boolean {
  const library = listedFunction(name)?.library;
  if (!library) return false;
  const includesHeader = (file: string): boolean =>
    files.directives.get(file).includes.some(({ target, depth }) => library.headers.includes(target) && depth <= 1);
  const callsLibrary = ({ unusual, mentions }: FunctionOutline): boolean =>
    !unusual && [...mentions].some((other) => listedFunction(other)?.library === library);
  return (
    library.headers.length === 0 ||
    files.outline.get(path).functions.some(callsLibrary) ||
    [...files.included.get(path)].some(includesHeader)
  );
}

/** It has a body or a branch for each vendor, or goes through a layer that has. The library's own release suits only one. */
function servesTwoVendors(project: Project, outline: FunctionOutline): boolean {
  const { files } = project;
  const namesakes = files.index.definers
    .get(outline.name)
    .function.flatMap((path) => files.functionsNamed(path, outline.name));
  const libraries = namesakes.flatMap(({ mentions }) =>
    [...mentions].flatMap((name) => listedFunction(name)?.library ?? []),
  );
  const vendors = new Set(libraries.flatMap(({ isHost, isRocm }) => (isHost ? [] : isRocm === true)));
  const isRenamed = project.cfg(outline)?.syntax.tokens.some((token) => token.isRenamed && listedFunction(token.text));
  return vendors.size > 1 || isRenamed === true;
}

/** A handle has one release. Memory may come from one of several allocators, so there the wrapper must plainly call one. */
export function isThinWrapper(
  { project, layout }: Body,
  { node, inner, kind, call, argument }: Acquired,
  release: string,
): boolean {
  const callee = node.instruction.kind === "call" ? node.instruction.callee : undefined;
  const outlines = callee?.kind === "project" ? callee.candidates : [];
  const isInline = outlines.some(({ span }) => project.files.included.get(layout.path).has(span.path));
  if (!isInline && !isDeclaredIn(project, layout.path, release)) return false;
  if (inner?.[0]?.name !== call.name) return false;
  if (outlines.some((outline) => servesTwoVendors(project, outline))) return false;
  // A project that loads the driver at run time does not link against it.
  if (
    outlines.some((outline) =>
      project
        .cfg(outline)
        ?.syntax.tokens.some(({ text }) => text !== call.name && listedFunction(text)?.name === call.name),
    )
  )
    return false;
  const values = node.instruction.kind === "call" ? node.instruction.arguments : [];
  const fillsOtherParameter = (
    { parameters }: FunctionOutline,
    one: Node,
    { via, argument: at = 0 }: Acquisition,
  ): boolean => {
    const name = via === "out" && one.instruction.kind === "call" ? symbolOf(one.instruction.arguments[at]) : "";
    const position = parameters.findIndex((parameter) => parameter.name === name);
    return name !== "" && position >= 0 && argument !== undefined && values[position] !== argument;
  };
  const allocates = (outline: FunctionOutline): ResourceKind[] =>
    (project.cfg(outline)?.nodes ?? []).flatMap(
      (one) =>
        apiOf(one)?.acquires.flatMap((other) => (fillsOtherParameter(outline, one, other.call) ? [] : other.kind)) ??
        [],
    );
  const hasOneAllocator = (outline: FunctionOutline): boolean =>
    allocates(outline).every((other) => other === kind || other.representation !== "memory") &&
    !hasOtherSource(project.cfg(outline), kind);
  return kind.representation !== "memory" || outlines.every(hasOneAllocator);
}

export function fromCatalog(ownership: OwnershipRange): ReleaseCall {
  const { body, acquired } = ownership;
  const { kind, call, node, through } = acquired;
  const row = usualRelease(acquired);
  if (!row || through === "inferred") return refuse("its release is unknown");
  if (listedFunction(row.name)?.library.namespace) refuse("its release takes a pointer of the library's own type");
  if (through === "wrapper" && (call.repeats || !isThinWrapper(body, acquired, row.name)))
    refuse("its wrapper's release is unknown");
  const repeats = call.repeatsInOverload?.[argumentsOf(node).length] ?? call.repeats ?? [];
  const others = repeats.map((at) => repeatable(sourceOf(body), node, at));
  if (others.length + 1 !== (row.arity ?? 1)) refuse("an argument of the release is unknown");
  if (row.isOperator && isUntyped(typeOfPlace(body, ownership.holder.place))) refuse("its type is unknown");
  const isCast = !call.field && !row.isOperator && needsCast(ownership, (call.handle ?? kind).representation);
  const type = row.type ?? call.handle?.type ?? kind.type;
  const cast = isCast ? `(${spelledBeside(body.project, type, calleeToken(body.cfg, node))})` : "";
  const handle = (text: string): string => (row.byAddress ? addressOf(text) : cast + text);
  return {
    ...assemble(spelledLike(body, acquired, row.name), [
      ...others.slice(0, row.argument),
      handle,
      ...others.slice(row.argument),
    ]),
    isNullSafe: row.nullSafe === true,
    isByAddress: row.byAddress === true,
    mayThrow: false,
    discard: discardOfApi(body.project, row.name, calleeToken(body.cfg, node)),
    row,
    isPlain: others.length === 0 && cast === "",
  };
}

/** The function beside the wrapper that releases this kind, and whose name is most like the wrapper's. */
export function fromCounterpart(ownership: OwnershipRange): ReleaseCall {
  const { project, layout } = ownership.body;
  const { node, kind, through, argument } = ownership.acquired;
  const callee = node.instruction.kind === "call" && !node.instruction.receiver ? node.instruction.callee : undefined;
  const wrapper = callee?.kind === "project" && through === "wrapper" ? callee.candidates[0] : undefined;
  if (!wrapper) return refuse("no wrapper acquires it");
  const words = new Set(wordsOf(wrapper.name));
  const likeness = ({ name }: FunctionOutline): number =>
    wordsOf(name).reduce((sum, word) => sum + (words.has(word) ? 1 : isReleaseName(word) ? 0 : -1), 0);
  const out = wrapper.parameters.length === 1 && argument?.kind === "address" ? wrapper.parameters[0]?.type : undefined;
  const takesAddress = ({ parameters: [first] }: FunctionOutline): boolean =>
    out !== undefined && out.indirections === first?.type.indirections && out.name.join() === first.type.name.join();
  const takesOnlyHandle = (outline: FunctionOutline): boolean => {
    const [first, ...rest] = outline.parameters;
    const takesAny = first?.type.indirections === 1 && /^(?:void|[A-Z])$/.test(first.type.name[0] ?? "");
    const fits =
      takesAddress(outline) || (kind.representation === "memory" ? takesAny : first?.type.indirections === 0);
    return fits && !first?.type.isReference && rest.every(({ hasInitializer }) => hasInitializer);
  };
  const isDeclaredAbove = ({ span }: FunctionOutline): boolean =>
    span.path === layout.path ? span.end < node.span.start : project.files.included.get(layout.path).has(span.path);
  const [best] = project.files.outline
    .get(wrapper.span.path)
    .functions.filter((outline) => outline.scope.join() === wrapper.scope.join() && isReleaseName(outline.name))
    .filter(
      (outline) =>
        likeness(outline) > 0 &&
        takesOnlyHandle(outline) &&
        isDeclaredAbove(outline) &&
        releasesKind(project, outline, kind),
    )
    .sort((one, other) => likeness(other) - likeness(one));
  if (!best) return refuse("its wrapper has no counterpart");
  const qualifier = /^(?:\w*::)*/.exec(layout.text.slice(node.span.start, node.span.end))?.[0] ?? "";
  const isCast = kind.representation === "memory" && !takesAddress(best) && needsCast(ownership, "memory");
  const cast = isCast ? "(void*)" : "";
  return {
    ...assemble(plain(qualifier + best.name), [
      takesAddress(best) ? addressOf : (handle: string): string => cast + handle,
    ]),
    isNullSafe: false,
    isByAddress: takesAddress(best),
    mayThrow: canThrow(project, best),
    discard: discardOf(project, [best]),
    row: undefined,
    isPlain: !takesAddress(best) && !isCast,
  };
}
