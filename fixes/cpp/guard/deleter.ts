/** The type of a guard, and the lambda that it calls. */
import type { Variable } from "../../../analysis/api/ir";
import { structBehind, wordsOf } from "../../../analysis/api/models";
import { fieldOf } from "../../../analysis/api/syntax";
import { captureByReference } from "../../edit/captures";
import { standardOf } from "../../edit/language-standard";
import { refuse, unlessRefused } from "../../refusal";
import type { Body } from "../body";
import { hasHiddenDestructor } from "../obligations/handle-type";
import type { OwnershipRange } from "../obligations/ownership-range";
import { freeNamesIn, sourceOf, spell } from "../obligations/phrase";
import { quietly, type ReleaseCall } from "../obligations/release-call";
import { fileDeleter, type FileDeleter } from "./file-deleter";
import { isOwnName, libraryDeleter } from "./library-deleter";
import { projectOwner, type Owner } from "./project-owner";

export interface GuardType {
  /** The first template argument of the `std::unique_ptr`. */
  readonly element: string;
  /** The guard holds the variable's address, as the handle is no pointer. */
  readonly isByAddress: boolean;
  /** Undefined where the default deleter does. */
  readonly lambda: readonly string[] | undefined;
  /** A type of the project's that does the same. */
  readonly owner?: Owner;
  /** A deleter for the whole file that does the same. */
  readonly shared?: FileDeleter;
  /** The library's function, where that can be the deleter itself. */
  readonly direct?: string;
  /** The words of the lambda's name. */
  readonly words: readonly string[];
}

const ARRAY_OF_PLAIN_TYPE = /^new ([\w:]+\**)\[[^[\]]*\](?:\(\)|\{\})?$/;

/** As its declaration spells it. */
function typeOf(body: Body, { declaration, type, name }: Variable): string {
  const written = fieldOf(declaration, "type");
  const value = fieldOf(fieldOf(declaration, "declarator"), "value");
  const isDeduced = type?.name[0] === "auto" && value?.type === "new_expression" && body.isWritten(value);
  const element = isDeduced ? ARRAY_OF_PLAIN_TYPE.exec(body.textAt(body.syntax.span(value)))?.[1] : undefined;
  if (element && !type?.isConst && declaration?.children.filter(({ field }) => field === "declarator").length === 1)
    return `${element}*`;
  if (!type || !written || /^(?:auto|decltype)$/.test(type.name[0] ?? "") || fieldOf(written, "body"))
    return `decltype(${name})`;
  const qualifiers = declaration?.children
    .filter((child) => child.type === "type_qualifier")
    .map((child) => body.syntax.word(child));
  const isQualified = type.indirections > 0 && qualifiers?.includes("const");
  return `${isQualified ? "const " : ""}${spell(sourceOf(body), written)}${"*".repeat(type.indirections)}`;
}

function pointeeOf(body: Body, type: string): string {
  if (type.endsWith("*")) return type.slice(0, -1);
  const struct = structBehind(type);
  if (struct && !isOwnName(body, type)) return struct;
  const hasAlias = standardOf(body.project, body.layout.path) >= 2014;
  return hasAlias ? `${body.std}::remove_pointer_t<${type}>` : `typename ${body.std}::remove_pointer<${type}>::type`;
}

/** The release is a method or goes through a member. An unresolved one may be inherited. */
function mayUseObject(
  { project: { symbols, macros }, cfg: { owner, outline }, layout }: Body,
  release: ReleaseCall,
): boolean {
  const call = release.of("");
  const isMember = (name: string): boolean =>
    name === "this" ||
    (owner !== undefined && (symbols.field(owner, name) ?? symbols.method(owner, name)) !== undefined);
  if (freeNamesIn(call).some(isMember)) return true;
  const callee = /^\w+(?=[(<.-])/.exec(call)?.[0];
  if (outline.scope.length === 0 || callee === undefined || callee === release.row?.name) return false;
  if (release.row && macros.lookup(layout.path, callee, outline.span.start)) return false;
  return symbols.functions(callee, [], { path: layout.path, scope: outline.scope }).length === 0;
}

export function guardType(ownership: OwnershipRange, variable: Variable, release: ReleaseCall): GuardType {
  const { body, acquired, holder } = ownership;
  const { kind, call } = acquired;
  const declared = typeOf(body, variable);
  const { representation, type: catalogType } = call.handle ?? kind;
  const resolved =
    variable.type &&
    body.project.symbols.resolve(variable.type, { path: body.layout.path, scope: body.cfg.outline.scope }).type;
  const qualifiers = variable.declaration
    ? body.syntax
        .tokensOf(variable.declaration)
        .slice(0, holder.fill.syntax?.first)
        .map(({ text }) => text)
    : [];
  if (qualifiers.includes("volatile")) refuse("its variable is volatile");
  const isPointer = (resolved?.indirections ?? 0) > 0 || (declared.startsWith("decltype") && call.via === "result");
  const isByAddress =
    release.isByAddress ||
    (representation === "opaque"
      ? !isPointer && resolved?.name.at(-1) !== catalogType && !release.isPlain
      : representation !== "memory" || !isPointer);
  if (isByAddress && variable.type?.isConst && !isPointer) refuse("its variable is constant");
  if (release.row?.isOperator && release.isPlain && !isByAddress && !hasHiddenDestructor(ownership)) {
    if (/^(?:const )?void\*$/.test(declared)) refuse("its type is unknown");
    return {
      element: pointeeOf(body, declared) + (release.row.name === "delete[]" ? "[]" : ""),
      isByAddress,
      lambda: undefined,
      words: [],
    };
  }
  // The library's own function takes any memory, so one deleter serves buffers of all types.
  const isUntyped =
    representation === "memory" &&
    release.row !== undefined &&
    !release.row.name.startsWith("delete") &&
    release.isPlain &&
    !isByAddress &&
    !declared.startsWith("const");
  const pointer = isUntyped ? "void*" : isByAddress ? `${declared}*` : declared;
  const choices = representation === "memory" || kind.type === "void*" ? ["ptr", "memory", "p"] : ["handle", "h"];
  const parameter = body.newNames().unused(...choices);
  const statements = quietly(body, release, isByAddress ? `*${parameter}` : parameter);
  const needsCapture = release.variables.some(({ role }) => role !== "static") || mayUseObject(body, release);
  const head = `${needsCapture ? captureByReference(release.variables) : "[]"}(${body.layout.declare(pointer, parameter)})`;
  const lambda =
    statements.length === 1
      ? [`${head} { ${statements.join("")} }`]
      : [`${head} {`, ...body.layout.indented(statements), "}"];
  const noun = wordsOf(kind.noun.replace(/^(?:[a-z]+[A-Z]|MI)\w*/, (library) => library.toLowerCase())).filter(
    (word, at, all) => all.length === 1 || at === 0 || !/^(?:memory|handle)$/.test(word),
  );
  const isPlain = release.row && release.isPlain && !isByAddress;
  const owner = isPlain ? projectOwner(ownership, { declared, pointee: pointeeOf(body, declared) }) : undefined;
  const isFree = isPlain && !needsCapture;
  const element = pointeeOf(body, pointer);
  const direct = isFree ? libraryDeleter(body, release) : undefined;
  // A guard that fits a line as it is gains nothing from a deleter of the file's.
  const isShort = direct !== undefined && !element.includes("<");
  const shared = isFree && !isShort ? unlessRefused(() => fileDeleter(ownership, declared, release)) : undefined;
  return { element, isByAddress, lambda, owner, shared, direct, words: [...noun, "deleter"] };
}
