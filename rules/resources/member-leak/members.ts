/** Whether a destructor may release a member: one object owns it, and it always holds a handle or null. */
import { releasesCuda, type Project } from "../../../analysis/api/database";
import { callBehind, memberAt, type Cfg, type Node } from "../../../analysis/api/ir";
import { type ClassOutline, type FunctionOutline } from "../../../analysis/api/syntax";
import { layoutOf, waysOn } from "../../../fixes/cpp/body";
import { copiersOf, hasMoveOnlyField, isNeverCopied } from "../../../fixes/cpp/member/copies";
import { methodsOf } from "../../../fixes/cpp/member/users";
import { declarationOfMember, startsEmpty } from "../../../fixes/cpp/obligations/initial";
import type { OwnershipRange } from "../../../fixes/cpp/obligations/ownership-range";
import { writtenBy } from "../../../fixes/cpp/obligations/places";
import type { Edit } from "../../../fixes/fix";
import { refuse } from "../../../fixes/refusal";

export function requireSoleOwner(
  project: Project,
  owner: ClassOutline,
  field: string,
  destructor: FunctionOutline | undefined,
): void {
  const copiers = copiersOf(owner);
  if (copiers.some(({ specifiers }) => !specifiers.has("delete"))) refuse("a copy or a move would share it");
  const isDeleted = copiers.some(({ name }) => name === owner.name);
  // Where the destructor releases other members already, a copy is a fault with or without this one.
  const isSafe = destructor ? hasMoveOnlyField(owner) || releasesCuda(project, owner) : isNeverCopied(project, owner);
  if (!isDeleted && !isSafe) refuse("the class can be copied");
  for (const method of methodsOf(project, owner).filter(({ mentions }) => mentions.has(field))) {
    const cfg = project.cfg(method) ?? refuse("a method cannot be read");
    if (cfg.nodes.some((node) => storesBorrowed(cfg, node, field))) refuse("it may also hold what it does not own");
  }
}

function storesBorrowed(cfg: Cfg, { instruction }: Node, field: string): boolean {
  if (instruction.kind !== "assign" || memberAt(instruction.target) !== field) return false;
  const { value } = instruction;
  const isMade =
    value.kind === "read" && value.place.kind === "variable" && /^(?:local|temporary)$/.test(value.place.variable.role);
  const callee = callBehind(cfg, value)?.instruction.callee;
  return value.kind !== "constant" && (!isMade || callee?.kind === "unknown");
}

/** Whether the constructor can end with none of those nodes having run. */
function canSkip({ nodes }: Cfg, isPassed: (node: Node) => boolean): boolean {
  const reached = new Set(nodes.slice(0, 1));
  for (const node of reached) if (!isPassed(node)) for (const next of waysOn(node)) reached.add(next);
  return [...reached].some(({ instruction }) => instruction.kind === "exit" && instruction.by === "return");
}

/** Makes the member null from the start, unless every constructor sets it. */
export function initializeMember(
  ownership: OwnershipRange,
  owner: ClassOutline,
  field: string,
): { edits: Edit[]; mayBeNull: boolean } {
  const { body, holder, fills, acquired } = ownership;
  const { project } = body;
  const declared = owner.prototypes.filter(({ name, specifiers }) => name === owner.name && !specifiers.has("delete"));
  const cfgs = project.symbols.definitions(owner, owner.name).map((outline) => project.cfg(outline));
  const isAlways = (isPassed: (node: Node) => boolean): boolean =>
    cfgs.length > 0 &&
    cfgs.length >= declared.length &&
    cfgs.every((cfg) => cfg && (cfg.delegates || !canSkip(cfg, isPassed)));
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
