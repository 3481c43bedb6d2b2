/** A private member becomes a `std::unique_ptr`, which releases it even if the constructor throws. */
import type { Acquired, Project } from "../../../analysis/api/database";
import { isHostMemory, listedFunction, usualRelease, type Release } from "../../../analysis/api/models";
import { groupBy, type ClassOutline, type Span } from "../../../analysis/api/syntax";
import { conditionsAt, isCompiledWith } from "../../edit/conditionals";
import { includeStandard } from "../../edit/includes";
import { standardNamespace } from "../../edit/standard-names";
import type { Edit, Fix } from "../../fix";
import { formatAsOne } from "../../format/format";
import { refuse } from "../../refusal";
import { listOf } from "../../titles";
import { bodyOf, layoutOf, type Body } from "../body";
import { deleterStruct, nameFor } from "../guard/file-deleter";
import { requireRoomForGuard } from "../guard/host-only";
import { isOwnName } from "../guard/library-deleter";
import { includesInReach } from "../guard/nameable";
import { endsOthers } from "../obligations/places";
import { Rewrite } from "../rewrite";
import { isNeverCopied, isNotCopyable } from "./copies";
import { privateDeclaration, type Declaration } from "./declaration";
import { rewriteUses, type Member } from "./method";
import { methodsOf, usersOf } from "./users";
import { usesIn } from "./uses";

interface Owned extends Member {
  readonly acquired: Acquired;
  readonly declaration: Declaration;
  readonly release: Release;
}

/** In each build that has the member. */
function isDeclaredAt({ project, layout }: Body, { node }: Acquired, { path, start }: Span, release: Release): boolean {
  const headers = listedFunction(release.name)?.library.headers ?? [];
  if (includesInReach(project, path, start).some(({ target }) => headers.includes(target))) return true;
  const isIncludedLater = project.files.directives.get(path).includes.some(({ span }) => span.start > start);
  return path === layout.path && !isIncludedLater && isCompiledWith(layout.text, node.span.start, start);
}

function ownedBy(body: Body, owner: ClassOutline, acquired: Acquired): Owned {
  const { kind, call, through, symbol: name, node } = acquired;
  const release = usualRelease(acquired);
  const handle = call.handle ?? kind;
  const isPlain =
    release && (release.arity ?? 1) === 1 && !release.byAddress && !listedFunction(release.name)?.library.namespace;
  if (!isPlain || through !== "api" || call.via !== "out" || call.field || isHostMemory(kind) || endsOthers(kind))
    refuse("no deleter can release it alone");
  const isAsListed =
    new RegExp(`^(?:::)?${call.name}\\s*\\(`).test(body.textAt(node.span)) &&
    body.syntax.word(node.syntax ?? body.block) === call.name;
  if (!isAsListed || [release.name, call.name].some((one) => isOwnName(body, one)))
    refuse("the project has a layer over the library");
  const declaration = privateDeclaration(body.project, owner, name);
  const type = declaration.declarators.find((one) => one.name === name)?.type ?? "";
  const fits =
    handle.representation === "memory"
      ? type.endsWith("*")
      : handle.representation === "opaque" && type === handle.type;
  if (!fits) refuse("it has a type of its own");
  if (!isDeclaredAt(body, acquired, declaration.span, release)) refuse("its release is not declared there");
  return { name, type, acquired, declaration, release };
}

/** The deleter that an earlier fix has left in the class serves again. */
function newDeleter(project: Project, owner: ClassOutline, { release, acquired, declaration }: Owned): string[] {
  const { files } = project;
  const layout = layoutOf(project, owner.body.path);
  const name = nameFor(release.name);
  const lines = deleterStruct(project, layout, name, release, acquired.call.handle ?? acquired.kind);
  const above = layout.text.slice(owner.body.start, declaration.span.start);
  if (above.replace(/\s/g, "").includes(lines.join("").replace(/\s/g, ""))) return [];
  const isTaken = [...files.included.get(layout.path)].some((path) => files.spells(path, name));
  return isTaken ? refuse("the name of its deleter is taken") : lines;
}

function rewriteDeclarations(project: Project, owner: ClassOutline, members: readonly Owned[]): Edit[] {
  const layout = layoutOf(project, owner.body.path);
  const { text, path, lineEnd } = layout;
  const std = standardNamespace(project, path, [...owner.scope, owner.name]);
  const inOrder = members.toSorted((one, other) => one.declaration.offset - other.declaration.offset);
  const first = (inOrder[0] as Owned).declaration.span.start;
  const conditions = (offset: number): string => [...conditionsAt(text, offset)].join();
  if (
    !layout.startsLine(first) ||
    inOrder.some(({ declaration }) => conditions(declaration.offset) !== conditions(owner.body.start))
  )
    refuse("it is declared under an #if");
  const indent = layout.indentAt(first);
  const deleters = [...groupBy(inOrder, ({ release }) => release.name).values()]
    .flatMap(([member]) => (member ? newDeleter(project, owner, member) : []))
    .map((line) => indent + line + lineEnd);
  const at = layout.startOfComments(first);
  const declarations = [...groupBy(inOrder, ({ declaration }) => declaration.span.start).values()].map((some): Edit => {
    const { span, declarators } = (some[0] as Owned).declaration;
    const lines = declarators.map(({ name, type, alone }) => {
      const release = some.find((member) => member.name === name)?.release;
      return release ? `${std}::unique_ptr<${type.replace(/\*$/, "")}, ${nameFor(release.name)}> ${name};` : alone;
    });
    return { ...span, text: lines.join(lineEnd + indent) };
  });
  return [...(deleters.length > 0 ? [{ path, start: at, end: at, text: deleters.join("") }] : []), ...declarations];
}

function rewriteMethod(body: Body, members: readonly Owned[]): Edit[] {
  requireRoomForGuard(body, []);
  const [rewrite, names] = [new Rewrite(body), body.newNames()];
  for (const member of members) {
    const uses = usesIn(body, member.name, member.acquired);
    // The owner would release it after the destructor's body, which may have ended what that needs.
    if (body.cfg.role === "destructor" && !uses.some(({ kind }) => kind === "release"))
      refuse("the destructor does not release it itself");
    rewriteUses(body, rewrite, names, member, uses);
  }
  return rewrite.edits();
}

/** For members that the function fills. Unsafe, as the class gets another layout and can no longer be copied. */
export function ownMembers(body: Body, acquisitions: readonly Acquired[]): Fix {
  const { project } = body;
  const owner = body.cfg.owner ?? refuse("it is no member");
  const members = [...new Map(acquisitions.map((one) => [one.symbol, ownedBy(body, owner, one)])).values()];
  if (!isNotCopyable(project, owner) && !isNeverCopied(project, owner)) refuse("the class may be copied");

  const users = new Set(members.flatMap(({ name, declaration }) => usersOf(project, owner, name, declaration.offset)));
  const destructor = project.symbols.destructor(owner);
  if (destructor) users.add(destructor);
  const edits = [
    ...rewriteDeclarations(project, owner, members),
    ...[...users].flatMap((outline) => rewriteMethod(bodyOf(project, outline), members)),
  ];
  // Another fix of the same round could write a new use of the raw handle into any method.
  const reach = [owner.body, ...methodsOf(project, owner).map(({ span }) => span)];
  const include = includeStandard(project, layoutOf(project, owner.body.path), "memory", owner.nameSpan.start);
  return {
    title: `Make ${listOf(members.map(({ name }) => `\`${name}\``))} a std::unique_ptr${members.length > 1 ? " each" : ""}`,
    safety: "unsafe",
    edits: formatAsOne(project, [...include, ...edits], reach),
  };
}
