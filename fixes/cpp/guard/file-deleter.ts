/** A deleter that a source file declares once, for all its functions that acquire one kind of resource. */
import { posix } from "node:path";
import { isHeader, type Project } from "../../../analysis/api/database";
import { listedFunction, wordsOf, type Release, type ResourceKind } from "../../../analysis/api/models";
import { lex, type FunctionOutline, type Token } from "../../../analysis/api/syntax";
import { isCompiledWith } from "../../edit/conditionals";
import { buildFilesOver } from "../../edit/language-standard";
import type { Layout } from "../../edit/layout";
import type { Edit } from "../../fix";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { discardOfApi } from "../obligations/discard";
import type { OwnershipRange } from "../obligations/ownership-range";
import type { ReleaseCall } from "../obligations/release-call";

export interface FileDeleter {
  /** The guard's type. */
  readonly type: string;
  /** The same for every function of the file, so that together they make it once. */
  readonly edit: Edit;
}

type Handle = Pick<ResourceKind, "type" | "representation">;

/** For fewer guards, it is longer than what it saves. */
const MIN_GUARDS = 2;

/** `cublasLtMatrixLayoutDestroy` gives `CublasLtMatrixLayoutDeleter`. */
export function nameFor(release: string): string {
  const words = wordsOf(release).filter((word) => word !== "destroy");
  return [...words, "deleter"].map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

/** The first token of the declaration at namespace level that holds the offset, and that of the braces around it. */
function outermostAround(tokens: readonly Token[], offset: number): { first: number; opening: number } {
  const open: { opening: number; first: number; isNamespace: boolean }[] = [];
  let first = 0;
  for (let at = 0; (tokens[at]?.start ?? Infinity) < offset; at++) {
    const { text, kind } = tokens[at] as Token;
    if (text === "{") {
      const isNamespace = tokens.slice(first, first + 2).some((token) => token.text === "namespace");
      open.push({ opening: at, first, isNamespace });
    } else if (text === "}") open.pop();
    if (/^[{};]$/.test(text) || (kind === "directive" && at === first)) first = at + 1;
  }
  const inner = open.find(({ isNamespace }) => !isNamespace);
  const around = inner ? open[open.indexOf(inner) - 1] : open.at(-1);
  return { first: inner?.first ?? first, opening: around?.opening ?? -1 };
}

/** The start of the paragraph that declares the function or its class, if what stands there is seen by `user`. */
function placeAbove(layout: Layout, anchor: FunctionOutline, user: FunctionOutline): number {
  const { text } = layout;
  const tokens = lex(text, { end: user.span.start });
  const { first, opening } = outermostAround(tokens, anchor.span.start);
  let depth = 0;
  const leaves = ({ text: word }: Token): boolean => (depth += Number(word === "{") - Number(word === "}")) < 0;
  if (opening >= 0 && tokens.slice(opening + 1).some(leaves)) refuse("its namespace is closed in between");
  const [previous, start] = [tokens[first - 1]?.end ?? 0, tokens[first]?.start ?? anchor.span.start];
  const blanks = [...text.slice(previous, start).matchAll(/(?:\r?\n)[ \t]*\r?\n/g)].map(
    (blank) => previous + blank.index + blank[0].length,
  );
  const comments = lex(text, { start: previous, end: start, only: "comment" });
  const place = blanks.findLast((at) => !comments.some((comment) => comment.start < at && at < comment.end));
  // A macro with no semicolon, as one that opens a namespace, would pass for a part of the declaration.
  const head = text.slice(start, Math.min(anchor.span.start, text.indexOf("{", start)));
  if (place === undefined || /\n\s*(?:#|\n)|NAMESPACE/.test(head)) return refuse("there is no place for a deleter");
  return place;
}

/** Two files that each declare it must never meet in one translation unit. */
function isCompiledAlone({ project, layout: { path } }: Body): boolean {
  const isUnityBuild = buildFilesOver(project, posix.dirname(path)).some((text) => /UNITY_BUILD|\bunity\b/.test(text));
  return !isHeader(path) && !isUnityBuild && project.files.includers.get(path).length === 0;
}

export function deleterStruct(project: Project, layout: Layout, name: string, row: Release, kind: Handle): string[] {
  const isMemory = kind.representation === "memory";
  const [type, parameter] = isMemory ? ["void*", "ptr"] : [kind.type, "handle"];
  const call = `${discardOfApi(project, row.name, undefined)}${row.name}(${parameter});`;
  const members = [
    ...(isMemory ? [] : [`using pointer = ${type};`]),
    `void operator()(${layout.declare(type, parameter)}) const { ${call} }`,
  ];
  return [...layout.opening(`struct ${name}`), ...layout.indented(members), "};"];
}

/** `declared` is the type of the variable. */
export function fileDeleter(ownership: OwnershipRange, declared: string, release: ReleaseCall): FileDeleter {
  const { body, acquired } = ownership;
  const { project, layout, cfg } = body;
  const { path, text, lineEnd } = layout;
  const kind = acquired.call.handle ?? acquired.kind;
  const { row } = release;
  const isAsListed =
    row !== undefined &&
    listedFunction(row.name)?.library.status !== undefined &&
    release.of("") === `${row.name}()` &&
    release.discard === discardOfApi(project, row.name, undefined) &&
    project.files.index.definers.get(row.name).macro.length === 0;
  if (!isAsListed || !isCompiledAlone(body)) return refuse("the file cannot share a deleter");
  const isMemory = kind.representation === "memory";
  if (isMemory ? !/^(?!const).*\*$/.test(declared) : declared !== kind.type)
    refuse("its variable has a type of its own");

  const kinds = listedFunction(row.name)?.releases.map((one) => one.kind) ?? [];
  // CUDA and HIP share their kinds, and a build may have only one of the two.
  const isOfLibrary = (call: string): boolean => listedFunction(call)?.library === listedFunction(row.name)?.library;
  const calls = new Set(kinds.flatMap(({ acquire }) => acquire.map(({ name }) => name)).filter(isOfLibrary));
  const users = project.files.outline
    .get(path)
    .functions.filter(({ mentions }) => [...calls].some((call) => mentions.has(call)));
  const [anchor] = users;
  // What a constructor acquires is mostly a member.
  const mayGuard = ({ name, scope }: FunctionOutline): boolean => name !== scope.at(-1);
  const variables = body.facts.resources.flatMap(({ acquired: { call, symbol }, losses }) =>
    calls.has(call.name) && losses.length > 0 ? symbol : [],
  );
  const guards = Math.max(users.filter(mayGuard).length, isMemory ? 0 : new Set(variables).size);
  if (!anchor || guards < MIN_GUARDS || anchor.span.start > cfg.outline.span.start)
    refuse("no other function needs it");
  const name = nameFor(row.name);
  if ([...project.files.included.get(path)].some((file) => project.files.spells(file, name)))
    refuse("its name is taken");
  const at = placeAbove(layout, anchor, cfg.outline);
  // It has to be there in each build that guards, and only in those that have the library.
  const firstCall = lex(text, anchor.body).find((token) => calls.has(token.text))?.start ?? at;
  const own = acquired.node.span.start;
  if (!isCompiledWith(text, at, own) || !isCompiledWith(text, firstCall, at)) refuse("it is acquired under an #if");
  const lines = ["namespace {", ...deleterStruct(project, layout, name, row, kind), "}  // namespace", "", ""];
  return {
    type: `${body.std}::unique_ptr<${isMemory ? "void" : declared}, ${name}>`,
    edit: { path, start: at, end: at, text: lines.join(lineEnd) },
  };
}
