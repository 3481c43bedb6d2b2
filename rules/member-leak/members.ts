/** Whether a destructor may release a member: one object owns it, and it always holds a handle or null. */
import type { Graph, Node } from "../../analysis/flow/graph";
import { memberAt, callBehind } from "../../analysis/flow/search";
import { releasesCuda } from "../../analysis/project/owners";
import type { Project } from "../../analysis/project/project";
import { baseName } from "../../analysis/syntax/declarators";
import type { ClassOutline, FunctionOutline, Prototype } from "../../analysis/syntax/outline-types";
import type { Edit } from "../finding";
import { layoutOf, waysOn } from "../fixes/body";
import type { Course } from "../fixes/debts/course";
import { declarationOfMember, startsEmpty } from "../fixes/debts/initial";
import { writtenBy } from "../fixes/debts/places";
import { refuse } from "../fixes/refusal";
import { isNeverCopied } from "./copies";

function methodsOf({ symbols }: Project, owner: ClassOutline): FunctionOutline[] {
  return [...new Set(owner.prototypes.map(({ name }) => name))].flatMap((name) => symbols.definitions(owner, name));
}

function copiesOrMoves(owner: ClassOutline, { name, parameters: [first] }: Prototype): boolean {
  const takesOwnKind = baseName(first?.type) === owner.name && first?.type.indirections === 0;
  return takesOwnKind && (name === owner.name || /^operator ?=?$/.test(name));
}

export function requireSoleOwner(
  project: Project,
  owner: ClassOutline,
  field: string,
  destructor: FunctionOutline | undefined,
): void {
  const copiers = owner.prototypes.filter((prototype) => copiesOrMoves(owner, prototype));
  if (copiers.some(({ specifiers }) => !specifiers.has("delete"))) refuse("a copy or a move would share it");
  const isDeleted = copiers.some(({ name }) => name === owner.name);
  const isMoveOnly = owner.fields.some(
    ({ type }) => type.indirections === 0 && /^(?:unique_ptr|mutex|atomic|thread)$/.test(baseName(type)),
  );
  // Where the destructor releases other members already, a copy is a fault with or without this one.
  const isSafe = destructor ? isMoveOnly || releasesCuda(project, owner) : isNeverCopied(project, owner);
  if (!isDeleted && !isSafe) refuse("the class can be copied");
  for (const method of methodsOf(project, owner).filter(({ mentions }) => mentions.has(field))) {
    const graph = project.graph(method) ?? refuse("a method cannot be read");
    if (graph.nodes.some((node) => storesBorrowed(graph, node, field))) refuse("it may also hold what it does not own");
  }
}

function storesBorrowed(graph: Graph, { instruction }: Node, field: string): boolean {
  if (instruction.kind !== "assign" || memberAt(instruction.target) !== field) return false;
  const { value } = instruction;
  const isMade =
    value.kind === "read" && value.place.kind === "variable" && /^(?:local|temporary)$/.test(value.place.variable.role);
  const callee = callBehind(graph, value)?.instruction.callee;
  return value.kind !== "constant" && (!isMade || callee?.kind === "unknown");
}

/** Whether the constructor can end with none of those nodes having run. */
function canSkip({ nodes }: Graph, isPassed: (node: Node) => boolean): boolean {
  const reached = new Set(nodes.slice(0, 1));
  for (const node of reached) if (!isPassed(node)) for (const next of waysOn(node)) reached.add(next);
  return [...reached].some(({ instruction }) => instruction.kind === "exit" && instruction.by === "return");
}

/** Makes the member null from the start, unless every constructor sets it. */
export function initializeMember(
  course: Course,
  owner: ClassOutline,
  field: string,
): { edits: Edit[]; mayBeNull: boolean } {
  const { body, holder, fills, acquired } = course;
  const { project } = body;
  const declared = owner.prototypes.filter(({ name, specifiers }) => name === owner.name && !specifiers.has("delete"));
  const graphs = project.symbols.definitions(owner, owner.name).map((outline) => project.graph(outline));
  const isAlways = (isPassed: (node: Node) => boolean): boolean =>
    graphs.length > 0 &&
    graphs.length >= declared.length &&
    graphs.every((graph) => graph && (graph.delegates || !canSkip(graph, isPassed)));
  const mayBeNull = !isAlways((node) => fills.has(node));
  const { end, initializer } = declarationOfMember(project, owner, field) ?? refuse("its declaration was not found");
  const isSet = holder.isElement
    ? holder.container !== undefined && startsEmpty(body, holder.container.place)
    : isAlways((node) => writtenBy(node).some((place) => memberAt(place) === field));
  if (isSet || initializer === "null") return { edits: [], mayBeNull };
  if (initializer === "other") refuse("it starts with a value that is not null");
  const { path } = owner.body;
  const isInteger = (acquired.call.handle ?? acquired.kind).representation === "integer";
  const value = holder.isElement ? "{}" : isInteger ? "0" : layoutOf(project, path).null;
  return { edits: [{ path, start: end, end, text: ` = ${value}` }], mayBeNull };
}
