/** A release that is spelled as one that the code has already. */
import type { Acquired, Project } from "../../../analysis/api/database";
import { memberAt, type Cfg, type Node, type Value } from "../../../analysis/api/ir";
import { catalogName, isReleaseName } from "../../../analysis/api/models";
import { refuse, unlessRefused } from "../../refusal";
import { discardLike } from "./discard";
import type { OwnershipRange } from "./ownership-range";
import { argumentsOf, calleeOf, repeatable, requireNoLocalAlias, spell, type Source } from "./phrase";
import { keyOf, variablesIn } from "./places";
import { addressOf, assemble, canThrow, plain, releasesKind, type ReleaseCall } from "./release-call";

/** Copies a call that releases the same thing elsewhere. */
function copyOf(project: Project, source: Source, acquired: Acquired, node: Node, at: number): ReleaseCall {
  const { instruction, syntax } = node;
  if (instruction.kind !== "call" || instruction.role || !syntax) return refuse("no call releases it");
  const { callee, receiver, name } = instruction;
  const row = callee.kind === "api" ? acquired.kind.release.find((one) => one.name === catalogName(name)) : undefined;
  const isRelease = callee.kind === "api" ? row?.argument === at : callee.kind !== "value" && isReleaseName(name);
  const isOwnMethod = !receiver || source.cfg.syntax.word(syntax) === name;
  const allocator = acquired.node.instruction.kind === "call" ? acquired.node.instruction.receiver : undefined;
  // As in `pool->release(block)`, after `pool->take()`.
  const isOfAllocator =
    receiver?.kind === "read" &&
    allocator?.kind === "read" &&
    keyOf(receiver.place) === keyOf(allocator.place) &&
    !keyOf(receiver.place).includes("[") &&
    variablesIn(receiver).every(({ role }) => role !== "temporary");
  const value = instruction.arguments[at];
  if (!isRelease || !(isOwnMethod || isOfAllocator) || (value?.kind !== "read" && value?.kind !== "address"))
    refuse("no call releases it");
  const isOperator = name.startsWith("delete") && callee.kind === "api";
  if (source.cfg.syntax.token(syntax.first).macro && instruction.arguments.length > 1) refuse("a macro releases it");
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
  const call = assemble(isOperator ? plain(name) : calleeOf(project, source, node), parts);
  requireNoLocalAlias(source, call.of(""));
  return {
    ...call,
    variables: [...call.variables, ...(receiver ? variablesIn(receiver) : [])],
    isNullSafe: row?.nullSafe === true,
    isByAddress: isByAddress || candidates.some(({ parameters }) => parameters[at]?.type.isReference),
    mayThrow: candidates.some((outline) => canThrow(project, outline)),
    discard: discardLike(project, source.cfg, node),
    row,
    isPlain: parts.length === 1 && prefix === "",
  };
}

function copies(
  project: Project,
  cfg: Cfg,
  acquired: Acquired,
  nodes: Iterable<Node>,
  isHandle: (value: Value) => boolean,
): ReleaseCall[] {
  const source = { text: project.files.text.get(cfg.outline.span.path) ?? "", cfg };
  return [...nodes].flatMap((node) => {
    const at = node.instruction.kind === "call" ? node.instruction.arguments.findIndex(isHandle) : -1;
    return (at >= 0 && unlessRefused(() => copyOf(project, source, acquired, node, at))) || [];
  });
}

export function fromOwnCode(ownership: OwnershipRange): ReleaseCall {
  const { body, acquired, holder } = ownership;
  const settled = ownership.resources.flatMap(({ settledAt }) => [...settledAt]).sort((a, b) => a.index - b.index);
  // The elements of a container are released under other names.
  const isHandle = (value: Value): boolean => ownership.isHolder(value) || (holder.isElement && value.kind === "read");
  return copies(body.project, body.cfg, acquired, settled, isHandle)[0] ?? refuse("the function does not release it");
}

export function fromDestructor({ body: { project, cfg }, acquired, holder }: OwnershipRange): ReleaseCall {
  const destructor = cfg.owner && project.symbols.destructor(cfg.owner);
  const other = destructor && project.cfg(destructor);
  const isHandle = (value: Value): boolean => "place" in value && keyOf(value.place) === holder.key;
  const isInReach = destructor?.span.path === cfg.outline.span.path;
  // `forget_stream(stream)` is named like a release, and may only drop what is kept for the handle.
  const surelyReleases = ({ instruction }: Node): boolean => {
    const callee = instruction.kind === "call" ? instruction.callee : undefined;
    if (callee?.kind === "api") return callee.api.releases.length > 0;
    return callee?.kind === "project" && callee.candidates.every((one) => releasesKind(project, one, acquired.kind));
  };
  const nodes = other?.nodes.toSorted((one, next) => Number(surelyReleases(next)) - Number(surelyReleases(one)));
  const found = other && nodes && isInReach ? copies(project, other, acquired, nodes, isHandle) : [];
  const call = found.find(({ variables }) => variables.every(({ role }) => role === "this"));
  return call && (memberAt(holder.place) !== undefined || holder.isElement)
    ? call
    : refuse("no destructor releases it");
}
