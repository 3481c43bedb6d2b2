/** How a file spells the names of a GPU library, where it goes through a portability layer of its project's. */
import { Unreadable, orUnreadable } from "../base/unreadable";
import { Expander } from "../frontends/cpp/preprocess/expand";
import { asRenaming, probeTokens } from "../frontends/cpp/preprocess/renaming";
import type { Cfg, Node } from "../ir/cfg";
import { isOtherVendorName } from "../models/dialects/vendors";
import { gpuLibraryOf, isCudaName } from "../models/lookup";
import type { Macro } from "../syntax/directives";
import { fieldOf } from "../syntax/parser";
import type { PlacedToken } from "../syntax/placed-token";
import { perProject } from "./per-project";
import type { Project } from "./project";

/** Stands for the argument of a macro that may paste a prefix to it. */
const ANY = "Any";

/** The one name that the text expands to, if it does. */
export function expandedName({ macros }: Project, path: string, text: string, offset: number): string | undefined {
  const expander = new Expander((name) => {
    const macro = macros.lookup(path, name, offset);
    return macro && asRenaming(macro);
  });
  const tokens = orUnreadable(() => expander.expand(probeTokens(path, text, offset)));
  return tokens instanceof Unreadable || tokens.length !== 1 ? undefined : tokens[0]?.text;
}

/** In every build: one vendor's header may be included under an `#if`, beside the other's. */
function definitionsOf({ files }: Project, path: string, name: string): Macro[] {
  const included = files.included.get(path);
  return files.index.definers
    .get(name)
    .macro.flatMap((file) =>
      included.has(file) || included.size === 1 ? (files.directives.get(file).macros.get(name) ?? []) : [],
    );
}

/** Whether the builds for different vendors define it differently. */
function isPortable(project: Project, path: string, name: string): boolean {
  const definitions = definitionsOf(project, path, name);
  const isForOther = ({ body }: Macro): boolean => body.some(({ text }) => isOtherVendorName(text));
  return definitions.some(isForOther) && !definitions.every(isForOther);
}

/** The macros of a header that may be renamings. */
const renamingsIn = perProject(({ files }, path: string): string[] =>
  [...files.directives.get(path).macros]
    .filter(([, all]) => all.some((macro) => !asRenaming(macro).parameters && macro.body[0]?.kind === "name"))
    .map(([name]) => name),
);

/** `name` through the layer that the macro `layer` belongs to. */
function throughLayerOf(project: Project, layer: string, name: string, { site }: PlacedToken): string | undefined {
  const { path, start } = site;
  const macro = project.macros.lookup(path, layer, start);
  if (!macro) return undefined;
  const expands = (text: string): string | undefined => expandedName(project, path, text, start);
  if (asRenaming(macro).parameters) {
    const pasted = expands(`${layer}(${ANY})`);
    const prefix = pasted?.endsWith(ANY) ? pasted.slice(0, -ANY.length) : "";
    return prefix !== "" && name.startsWith(prefix) ? `${layer}(${name.slice(prefix.length)})` : undefined;
  }
  const builds = definitionsOf(project, path, layer).length;
  return renamingsIn(project, macro.span.path).find(
    (other) => other !== name && expands(other) === name && definitionsOf(project, path, other).length >= builds,
  );
}

/** The macros that the token came out of, outermost first. */
function macrosBehind({ hidden }: PlacedToken): string[] {
  const found: string[] = [];
  for (let one = hidden; one; one = one.rest) found.unshift(one.name);
  return found;
}

/**
 * A library's `name` as it is written beside the token `like`. Undefined if that goes through a layer which lacks the
 * name, as the plain name would break the build for another vendor.
 */
export function ownSpelling(project: Project, name: string, like: PlacedToken | undefined): string | undefined {
  if (!like || !isCudaName(name)) return name;
  const { path } = like.site;
  if (!like.macro && !like.isRenamed) {
    // The project may rename one vendor's names to the other's.
    const isRenamed = (one: string): boolean => definitionsOf(project, path, one).some((macro) => renamesVendor(macro));
    return isRenamed(like.text) && !isRenamed(name) ? undefined : name;
  }
  const layers = macrosBehind(like);
  const spelled = layers.map((layer) => throughLayerOf(project, layer, name, like)).find(Boolean);
  const spellsToken = (layer: string): boolean => like.isRenamed === true || layer === like.macro?.name;
  return spelled ?? (layers.some((layer) => spellsToken(layer) && isPortable(project, path, layer)) ? undefined : name);
}

function renamesVendor({ name, body: [first, ...rest] }: Macro): boolean {
  const target = first && rest.length === 0 ? gpuLibraryOf(first.text) : undefined;
  return target !== undefined && target.isRocm !== gpuLibraryOf(name)?.isRocm;
}

/** The token that names the library's function in a call. */
export function calleeToken({ syntax }: Cfg, call: Node): PlacedToken | undefined {
  const callee = fieldOf(call.syntax, "function");
  return callee && syntax.tokensOf(callee).find(({ text }) => isCudaName(text));
}

/** As `ownSpelling`, beside a call. */
export function spellingBeside(project: Project, cfg: Cfg, call: Node, name: string): string | undefined {
  return project.languageOf(cfg).hasPreprocessor ? ownSpelling(project, name, calleeToken(cfg, call)) : name;
}

/** For a message: the function that is called, as the file has it. */
export function writtenCallee(project: Project, cfg: Cfg, call: Node): string {
  const token = project.languageOf(cfg).hasPreprocessor ? calleeToken(cfg, call) : undefined;
  if (token?.isRenamed) return project.files.textAround(cfg.outline).slice(token.site.start, token.site.end);
  return call.instruction.kind === "call" ? call.instruction.name : "";
}
