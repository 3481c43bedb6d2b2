/** The call that releases a resource, spelled as this project spells it. */
import { isHostMemory, listedFunction } from "../../../analysis/catalog/lookup";
import type { Acquisition, Release, ResourceKind } from "../../../analysis/catalog/types";
import type { Graph, Node, Value, Variable } from "../../../analysis/flow/graph";
import { memberAt, apiOf } from "../../../analysis/flow/search";
import type { Project } from "../../../analysis/project/project";
import type { FunctionOutline } from "../../../analysis/syntax/outline-types";
import { RELEASING_NAME } from "../../../analysis/walk/call";
import { symbolOf } from "../../../analysis/walk/resources";
import type { Acquired } from "../../../analysis/walk/state";
import type { Body } from "../body";
import { firstAccepted, refuse, unlessRefused } from "../refusal";
import type { Layout } from "../text/layout";
import { wordsOf } from "../text/names";
import type { Course } from "./course";
import { declaredType } from "./holder";
import { argumentsOf, calleeName, repeatable, sourceOf, spell, type Phrase, type Source } from "./phrase";
import { keyOf } from "./places";

export interface ReleaseCall {
  /** The call, with no semicolon. */
  readonly of: (handle: string) => string;
  /** The other variables that it names. */
  readonly variables: readonly Variable[];
  readonly isNullSafe: boolean;
  readonly isByAddress: boolean;
  readonly mayThrow: boolean;
  /** The catalog's row, where it is the library's own function. */
  readonly row: Release | undefined;
  /** The handle is its only argument, with no cast. */
  readonly isPlain: boolean;
}

/** How many calls deep a release function is searched for a `throw`. */
const THROW_SEARCH_DEPTH = 4;

export function canThrow(project: Project, outline: FunctionOutline, depth = THROW_SEARCH_DEPTH): boolean {
  if (outline.specifiers.has("noexcept") && !outline.specifiers.has("false")) return false;
  return (project.graph(outline)?.nodes ?? []).some(({ instruction }) => {
    if (instruction.kind !== "call" || instruction.callee.kind !== "project") return instruction.kind === "throw";
    return depth > 0 && instruction.callee.candidates.some((callee) => canThrow(project, callee, depth - 1));
  });
}

export function releasesKind(project: Project, outline: FunctionOutline, { id }: ResourceKind): boolean {
  const effects = project.knowledge.summary(outline)?.outcomes.flatMap((outcome) => outcome.effects) ?? [];
  return effects.some(({ kind, fits }) => kind === "released" && fits?.includes(id));
}

function assemble(
  name: string,
  parts: readonly (Phrase | ((handle: string) => string))[],
): Pick<ReleaseCall, "of" | "variables"> {
  const spelled = (handle: string): string =>
    parts.map((part) => ("text" in part ? part.text : part(handle))).join(", ");
  return {
    of: (handle) => (name.startsWith("delete") ? `${name} ${spelled(handle)}` : `${name}(${spelled(handle)})`),
    variables: parts.flatMap((part) => ("text" in part ? part.variables : [])),
  };
}

function addressOf(handle: string): string {
  return /^\*\w+$/.test(handle) ? handle.slice(1) : `&${handle}`;
}

/** Copies a call that releases the same thing elsewhere. */
function copyOf(project: Project, source: Source, acquired: Acquired, node: Node, at: number): ReleaseCall {
  const { instruction, syntax } = node;
  if (instruction.kind !== "call" || instruction.role || !syntax) return refuse("no call releases it");
  const { callee, receiver, name } = instruction;
  const row = callee.kind === "api" ? acquired.kind.release.find((one) => one.name === name) : undefined;
  const isRelease = callee.kind === "api" ? row?.argument === at : callee.kind !== "value" && RELEASING_NAME.test(name);
  const isOwnMethod = !receiver || source.syntax.word(syntax) === name;
  const value = instruction.arguments[at];
  if (!isRelease || !isOwnMethod || (value?.kind !== "read" && value?.kind !== "address"))
    refuse("no call releases it");
  const isOperator = name.startsWith("delete") && callee.kind === "api";
  if (source.syntax.token(syntax.first).macro && instruction.arguments.length > 1) refuse("a macro releases it");
  const given = isOperator ? syntax.children[0] : argumentsOf(node)[at];
  const isByAddress = value.kind === "address";
  // Whatever stands around the handle, such as a cast, stays.
  const [whole, inner] = [given, value.syntax].map((part) => unlessRefused(() => spell(source, part)));
  const hole = whole !== undefined && inner !== undefined ? whole.lastIndexOf(inner) : -1;
  if (hole < 0 && given !== value.syntax) refuse("a macro releases it");
  const [prefix, suffix] =
    whole && hole >= 0 ? [whole.slice(0, hole), whole.slice(hole + (inner?.length ?? 0))] : ["", ""];
  const handle = (text: string): string => (prefix === "&" ? addressOf(text) : prefix + text) + suffix;
  const parts = instruction.arguments.map((_, index) => (index === at ? handle : repeatable(source, node, index)));
  const candidates = callee.kind === "project" ? callee.candidates : [];
  return {
    ...assemble(isOperator ? name : calleeName(source, node), parts),
    isNullSafe: row?.nullSafe === true,
    isByAddress: isByAddress || candidates.some(({ parameters }) => parameters[at]?.type.isReference),
    mayThrow: candidates.some((outline) => canThrow(project, outline)),
    row,
    isPlain: parts.length === 1 && prefix === "",
  };
}

function copies(
  project: Project,
  graph: Graph,
  acquired: Acquired,
  nodes: Iterable<Node>,
  isHandle: (value: Value) => boolean,
): ReleaseCall[] {
  const source = { text: project.files.text.get(graph.outline.span.path) ?? "", syntax: graph.syntax };
  return [...nodes].flatMap((node) => {
    const at = node.instruction.kind === "call" ? node.instruction.arguments.findIndex(isHandle) : -1;
    return (at >= 0 && unlessRefused(() => copyOf(project, source, acquired, node, at))) || [];
  });
}

function fromOwnCode(course: Course): ReleaseCall {
  const { body, acquired, holder } = course;
  const settled = course.resources.flatMap(({ settledAt }) => [...settledAt]).sort((a, b) => a.index - b.index);
  // The elements of a container are released under other names.
  const isHandle = (value: Value): boolean => course.isHolder(value) || (holder.isElement && value.kind === "read");
  return copies(body.project, body.graph, acquired, settled, isHandle)[0] ?? refuse("the function does not release it");
}

function fromDestructor({ body: { project, graph }, acquired, holder }: Course): ReleaseCall {
  const destructor = graph.owner && project.symbols.destructor(graph.owner);
  const other = destructor && project.graph(destructor);
  const isHandle = (value: Value): boolean => "place" in value && keyOf(value.place) === holder.key;
  const isInReach = destructor?.span.path === graph.outline.span.path;
  const found = other && isInReach ? copies(project, other, acquired, other.nodes, isHandle) : [];
  const call = found.find(({ variables }) => variables.every(({ role }) => role === "this"));
  return call && (memberAt(holder.place) !== undefined || holder.isElement)
    ? call
    : refuse("no destructor releases it");
}

/** `pfn_cuMemAlloc` is undone by `pfn_cuMemFree`, if the project has that. */
function spelledLike(body: Body, { node, call, through }: Acquired, release: string): string {
  if (through !== "api" || call.name.startsWith("new")) return release;
  const name = calleeName(sourceOf(body), node).replace(call.name, release);
  if (/^(?:(?:std)?::)?\w+$/.test(name) && name.replace(/.*::/, "") === release) return name;
  const { files } = body.project;
  const isKnown = [...files.included.get(body.layout.path)].some((path) => files.text.get(path)?.includes(release));
  return isKnown ? name : refuse("the project does not load the release function");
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
  // A project that loads the driver at run time does not link against it.
  if (
    outlines.some((outline) =>
      project
        .graph(outline)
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
    (project.graph(outline)?.nodes ?? []).flatMap(
      (one) =>
        apiOf(one)?.acquires.flatMap((other) => (fillsOtherParameter(outline, one, other.call) ? [] : other.kind)) ??
        [],
    );
  return (
    kind.representation !== "memory" ||
    outlines.flatMap(allocates).every((other) => other === kind || other.representation !== "memory")
  );
}

function fromCatalog({ body, acquired, holder }: Course): ReleaseCall {
  const { kind, call, node, through } = acquired;
  const row = kind.release.find(({ name }) => name === call.releasedBy) ?? kind.release[0];
  if (!row || through === "learnt") return refuse("its release is unknown");
  if (through === "wrapper" && (call.repeats || !isThinWrapper(body, acquired, row.name)))
    refuse("its wrapper's release is unknown");
  const others = (call.repeats ?? []).map((at) => repeatable(sourceOf(body), node, at));
  if (others.length + 1 !== (row.arity ?? 1)) refuse("an argument of the release is unknown");
  // `(CUdeviceptr*)&pointer`: the variable is not of the type that the release takes.
  const given =
    node.instruction.kind === "call" && acquired.argument
      ? argumentsOf(node)[node.instruction.arguments.indexOf(acquired.argument)]
      : undefined;
  const isCast = given !== undefined && /^(?:cast|call)_expression$/.test(given.type) && holder.fill === node;
  const type = declaredType(body, holder.place);
  const representation = call.handle?.representation ?? kind.representation;
  const isForeignType =
    representation === "memory"
      ? type?.isConst === true && !row.name.startsWith("delete")
      : isCast || type?.name[0] === "void";
  const isInteger =
    representation === "memory" && isCast && /^(?:CUdeviceptr|uintptr_t)$/.test(type?.name.at(-1) ?? "");
  const cast = (isForeignType || isInteger) && !call.field ? `(${row.type ?? call.handle?.type ?? kind.type})` : "";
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
    row,
    isPlain: others.length === 0 && cast === "",
  };
}

/** The function beside the wrapper that releases this kind, and whose name is most like the wrapper's. */
function fromCounterpart({
  body: { project, layout },
  acquired: { node, kind, through, argument },
}: Course): ReleaseCall {
  const callee = node.instruction.kind === "call" && !node.instruction.receiver ? node.instruction.callee : undefined;
  const wrapper = callee?.kind === "project" && through === "wrapper" ? callee.candidates[0] : undefined;
  if (!wrapper) return refuse("no wrapper acquires it");
  const words = new Set(wordsOf(wrapper.name));
  const likeness = ({ name }: FunctionOutline): number =>
    wordsOf(name).reduce((sum, word) => sum + (words.has(word) ? 1 : RELEASING_NAME.test(word) ? 0 : -1), 0);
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
    .functions.filter((outline) => outline.scope.join() === wrapper.scope.join() && RELEASING_NAME.test(outline.name))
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
  return {
    ...assemble(qualifier + best.name, [takesAddress(best) ? addressOf : (handle: string): string => handle]),
    isNullSafe: false,
    isByAddress: takesAddress(best),
    mayThrow: canThrow(project, best),
    row: undefined,
    isPlain: !takesAddress(best),
  };
}

/** The spellings to try, the most trustworthy first. */
function releaseCalls(course: Course): (() => ReleaseCall)[] {
  const isNew = isHostMemory(course.acquired.kind) && course.acquired.through === "api";
  return [fromOwnCode, fromDestructor, ...(isNew ? [] : [fromCounterpart]), fromCatalog].map(
    (find) => () => find(course),
  );
}

/** The first spelling that `accept` does not refuse. */
export function chooseRelease(course: Course, accept: (call: ReleaseCall) => void): ReleaseCall {
  return firstAccepted(releaseCalls(course), (find) => {
    const call = find();
    accept(call);
    return call;
  });
}

/** Clean-up runs while another failure is being reported, or in a deleter, so nothing may leave it. */
export function withoutThrowing(layout: Layout, statement: string, mayThrow: boolean): string[] {
  return mayThrow ? [...layout.opening("try"), ...layout.indented([statement]), ...layout.catchAll([])] : [statement];
}

export function quietly(body: Body, release: ReleaseCall, handle: string): string[] {
  return withoutThrowing(body.layout, `${release.of(handle)};`, release.mayThrow);
}
