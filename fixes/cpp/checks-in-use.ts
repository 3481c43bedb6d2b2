/** Finds the check macro that a project would use for a call at a given place. */
import {
  isNoexcept,
  keys,
  probeCheck,
  wrappedCallsIn,
  type CfgContext,
  type Ending,
  type Project,
} from "../../analysis/api/database";
import { isLaunch, type Node } from "../../analysis/api/ir";
import { isStandardObject, type Library } from "../../analysis/api/models";
import { baseName, encloses, type Macro, type Span } from "../../analysis/api/syntax";
import { conditionsAt, excludeEachOther } from "../edit/conditionals";

/** Whether every build that compiles the file has the macro: no `#if` but an include guard stands around it. */
function isAlwaysDefined({ files }: Project, { span }: Macro): boolean {
  const text = files.text.get(span.path) ?? "";
  return [...conditionsAt(text, span.start)].every(
    ([name, isDefined]) => !isDefined && files.directives.get(span.path).macros.has(name),
  );
}

/**
 * The names that the file wraps this library's calls in, the nearest use first. Then the macros that name its status, in
 * the file, the headers that it includes itself, and those that other files of its folder use.
 */
function candidates({ project, path, text }: CfgContext, library: Library, offset: number): string[] {
  const { files } = project;
  const used = wrappedCallsIn(project, path)
    .filter(({ api, count }) => api.library.status?.type === library.status?.type && count === 1)
    .filter(({ span }) => !excludeEachOther(text, span.start, offset))
    .sort((one, other) => Math.abs(one.span.start - offset) - Math.abs(other.span.start - offset));
  const isForLibrary = ({ body, parameters }: Macro): boolean =>
    parameters?.length === 1 && body.some(({ text }) => text === library.status?.success);
  // What a header deep below brings along may be a bundled library's, and no part of this code's conventions.
  const isOwn = ({ name, span }: Macro): boolean =>
    span.path === path ||
    files.direct.get(path).includes(span.path) ||
    files.index.files(keys.folderOf(path)).some((sibling) => files.spells(sibling, name));
  const defined = [...files.included.get(path)]
    .flatMap((file) => [...files.directives.get(file).macros.values()].flat())
    .filter((macro) => isForLibrary(macro) && isOwn(macro) && isAlwaysDefined(project, macro));
  return [...new Set([...used.map(({ wrapper }) => wrapper), ...defined.map(({ name }) => name)])];
}

/** A check may use a variable of the functions that it was written for, as in `ret = (call)`. */
function isKnownAt(
  { project: { symbols, files }, path, cfg }: CfgContext,
  name: string,
  { syntax: call }: Node,
): boolean {
  const isLocal = ({ instruction }: Node): boolean => {
    const target = instruction.kind === "assign" ? instruction.target : instruction;
    const declaration = "variable" in target && target.variable.name === name ? target.variable.declaration : undefined;
    return (
      declaration?.parent !== undefined && encloses(declaration.parent, call) && declaration.last < (call?.first ?? 0)
    );
  };
  return (
    isStandardObject(name) ||
    cfg.parameters.some((parameter) => parameter.name === name) ||
    cfg.nodes.some(isLocal) ||
    (cfg.role !== "lambda" && cfg.owner !== undefined && symbols.field(cfg.owner, name) !== undefined) ||
    [...files.included.get(path)].some((file) => files.spells(file, name) && symbols.global(name, file))
  );
}

function isValid(context: CfgContext, macro: Macro, library: Library, ending: Ending, offset: number): boolean {
  const { project, path, cfg } = context;
  if (ending === "throw") return !isNoexcept(project, cfg);
  if (ending !== "return" && ending !== "goto") return true;
  // Its label, or the type of what it returns, must be this function's.
  // A jump from above its first use might cross a declaration.
  const end = ending === "goto" ? offset : cfg.outline.body.end;
  const inThisBody = ({ start }: Span): boolean => cfg.outline.body.start < start && start < end;
  if (ending === "goto" && !macro.body.some(({ text }) => text === "goto")) return false;
  const isAlone = cfg.role !== "lambda" && cfg.lambdas.length === 0;
  if (isAlone && wrappedCallsIn(project, path).some(({ wrapper, span }) => wrapper === macro.name && inThisBody(span)))
    return true;
  const words = macro.body.map(({ text }) => text);
  const returned = words[words.indexOf("return") + 1] ?? "";
  const type = library.status?.type;
  const returnsStatus = words.some((word, at) => word === type && words[at + 1] === returned);
  return (
    ending === "return" && returnsStatus && baseName(cfg.returnType) === type && cfg.returnType?.indirections === 0
  );
}

/** With `only`, one that does just that on a failure. */
export function checkMacroFor(context: CfgContext, library: Library, call: Node, only?: Ending): string | undefined {
  const { project, path, cfg } = context;
  const offset = call.span.start;
  // A launch stays outside its check.
  const words = call.syntax && !isLaunch(call) ? cfg.syntax.tokensOf(call.syntax) : [];
  return candidates(context, library, offset).find((name) => {
    const macro = name === "assert" ? undefined : project.macros.lookup(path, name, offset);
    // One that asserts, or that evaluates its argument twice, would trade this fault for another.
    const uses = macro?.body.filter(
      ({ text }, at) => text === macro.parameters?.[0] && macro.body[at - 1]?.text !== "#",
    );
    if (!macro || uses?.length !== 1 || macro.body.some(({ text }) => text === "assert")) return false;
    // One that ends in a comparison only answers whether the call worked.
    if (macro.body.findLast(({ text }) => text !== ")")?.text === library.status?.success) return false;
    const probe = probeCheck(project, path, offset, macro);
    if (!probe || words.some(({ text }) => probe.declares.has(text))) return false;
    return (
      probe.endings.every(
        (ending) => ending === (only ?? ending) && isValid(context, macro, library, ending, offset),
      ) && [...probe.needs].every((needed) => isKnownAt(context, needed, call))
    );
  });
}
