/** A kernel launch with its configuration taken apart. */
import { flatMap } from "../../base/collections";
import { viewpointOf } from "../../frontends/cpp/resolve/symbols";
import { cudaApiOf, isCall, isLaunch, type CallNode } from "../../ir/search";
import { EXTENTS_TYPE } from "../../models/launch-limits";
import { baseName, type Declared } from "../../syntax/declarators";
import { MARKERS } from "../../syntax/markers";
import type { FunctionOutline } from "../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import { argumentsOf, type Expressions } from "../expressions/expressions";

export interface Launch {
  readonly node: CallNode;
  readonly kernel: SyntaxNode | undefined;
  readonly name: string;
  readonly grid: SyntaxNode | undefined;
  readonly block: SyntaxNode | undefined;
  readonly sharedBytes: SyntaxNode | undefined;
  readonly stream: SyntaxNode | undefined;
  /** Empty where they are passed in an array. */
  readonly arguments: readonly SyntaxNode[];
}

function launchAt(code: Expressions, node: CallNode): Launch | undefined {
  const all = argumentsOf(node.syntax);
  const make = (parts: readonly (SyntaxNode | undefined)[], given: readonly SyntaxNode[]): Launch => {
    const [kernel, grid, block, sharedBytes, stream] = parts;
    const name = code.text(code.bare(kernel)).split("<")[0]?.split("::").at(-1) ?? "";
    return { node, kernel, name, grid, block, sharedBytes, stream, arguments: given };
  };
  if (isLaunch(node)) {
    const hasChevrons = all[0] !== undefined && code.cfg.syntax.word(all[0]) === MARKERS.launch;
    // The other form is a macro that takes the kernel and the whole configuration before the arguments.
    return hasChevrons
      ? make([fieldOf(node.syntax, "function"), ...argumentsOf(all[0])], all.slice(1))
      : make(all, all.slice(5));
  }
  const { kernel, grid = -1, block, sharedBytes, stream } = cudaApiOf(node)?.roles ?? {};
  const parts = [kernel, grid, block, sharedBytes, stream].map((at) => all[at ?? -1]);
  return block === grid + 1 ? make(parts, []) : undefined;
}

export function launchesIn(code: Expressions): Launch[] {
  const launches = flatMap(code.cfg.nodes.filter(isCall), (node) => launchAt(code, node) ?? []);
  // A macro that is not resolved may stand for several parts of a configuration.
  return launches.filter(({ block }) => block !== undefined);
}

export function kernelsOf({ project, cfg }: Expressions, { name }: Launch): FunctionOutline[] {
  return project.symbols.functions(name, [], viewpointOf(cfg.outline));
}

/** The parameter that takes an argument, in each declaration of the kernel. */
export function kernelParameters(code: Expressions, launch: Launch, at: number): Declared[] {
  const declared = code.project.symbols.prototypes(launch.name, code.cfg.outline.span.path);
  return flatMap([...kernelsOf(code, launch), ...declared], ({ parameters }) =>
    parameters.length === launch.arguments.length ? (parameters[at] ?? []) : [],
  );
}

/** The x, y and z of a grid or block, as far as they are given. Undefined if they change or cannot be told. */
export function extentsOf(code: Expressions, written: SyntaxNode | undefined): readonly SyntaxNode[] | undefined {
  const node = code.bare(written);
  if (!node) return undefined;
  const local = code.local(node);
  let items: readonly SyntaxNode[];
  if (local && (baseName(local.type) === EXTENTS_TYPE || baseName(local.type) === "auto")) {
    // A function that is given it may fill it in.
    const isHandedOn = local.uses.some(
      ({ parent }) =>
        parent?.type === "argument_list" && code.cfg.syntax.word(parent.parent ?? parent) !== MARKERS.launch,
    );
    const isChanged = code.changesOf(local).length > 0 || (isHandedOn && local.uses.length > 1);
    if (isChanged || local.initializers.some((item) => code.local(item) === local)) return undefined;
    items = local.initializers;
  } else if (node.type === "initializer_list") items = node.children;
  else if (code.cfg.syntax.word(node) === EXTENTS_TYPE)
    items = (fieldOf(node, "arguments") ?? fieldOf(node, "value"))?.children ?? [];
  else return baseName(code.typeOf(node)?.type) === EXTENTS_TYPE ? undefined : [node];
  return items.length === 1 ? extentsOf(code, items[0]) : items.length > 1 ? items : undefined;
}
