/** Which of a function's calls take it down when CUDA fails, through its callees too. */
import { describesStatus, UNLOADED_STATUSES } from "../catalog/usage";
import type { Graph } from "../flow/graph";
import { cudaApiOf, isCall, isDiscarded, type CallNode } from "../flow/search";
import type { Span } from "../source";
import type { FunctionOutline } from "../syntax/outline-types";
import { orUnreadable, Unreadable } from "../syntax/unreadable";
import { afterCall, afterThrow, consequenceOf, type Consequence } from "../walk/failure";
import { leadsToCudaCall } from "./leads";
import { perProject } from "./per-project";
import type { Project } from "./project";

export interface Failure {
  readonly node: CallNode;
  readonly consequence: Exclude<Consequence, "goesOn">;
  /** From the call in this function down to the CUDA call. */
  readonly calls: readonly { readonly name: string; readonly span: Span }[];
  /** The status type of that CUDA call. */
  readonly statusType: string;
}

/** Each failure costs walks, so they are found one at a time. */
type Finder = (project: Project, graph: Graph) => Iterable<Failure>;

/** How many callees deep the failing call may lie. */
const DEPTH = 3;

/** The walk takes a test for these never to hold, so a callee's summary does not show that it lets them pass. */
function toleratesUnloading(graph: Graph): boolean {
  const names = Object.values(UNLOADED_STATUSES);
  const mentionsOne = ({ mentions }: FunctionOutline): boolean => names.some((name) => mentions.has(name));
  return graph.nodes
    .filter(isCall)
    .some(({ instruction: { callee } }) => callee.kind === "project" && callee.candidates.some(mentionsOne));
}

/** With `atExit`, only releases fail, and with the status that they give once CUDA has unloaded. */
function finder(atExit: boolean, depth: number): Finder {
  const deeper = depth > 0 ? finder(atExit, depth - 1) : undefined;
  const firstIn = (project: Project, outline: FunctionOutline): Failure | undefined => {
    const graph = deeper && leadsToCudaCall(project, outline.mentions) ? project.graph(outline) : undefined;
    let first: Failure | undefined;
    for (const failure of (graph && deeper?.(project, graph)) ?? []) {
      if (failure.consequence !== "throws") first ??= failure;
      // What cannot leave the callee is reported there.
      else if (atExit || !isNoexcept(project, graph)) return failure;
    }
    return first;
  };
  const known = perProject((project, outline: FunctionOutline) => orUnreadable(() => firstIn(project, outline)));
  const ofCallee = (project: Project, outline: FunctionOutline): Failure | undefined => {
    const failure = known(project, outline);
    if (failure instanceof Unreadable) throw new Unreadable("a function that it calls has too many paths");
    return failure;
  };

  const sourceOf = (project: Project, node: CallNode): Omit<Failure, "node"> | undefined => {
    const api = cudaApiOf(node);
    const { callee } = node.instruction;
    if (api?.library.status && !describesStatus(api) && (!atExit || api.releases.length > 0))
      return { consequence: "reports", calls: [], statusType: api.library.status.type };
    const failures = callee.kind === "project" ? callee.candidates.map((outline) => ofCallee(project, outline)) : [];
    return failures.every((failure) => failure?.consequence === failures[0]?.consequence) ? failures[0] : undefined;
  };

  const failureAt = (project: Project, graph: Graph, node: CallNode): Failure | undefined => {
    const source = node.next && sourceOf(project, node);
    if (source?.consequence === "reports" && isDiscarded(node)) return undefined;
    const name = source && atExit ? UNLOADED_STATUSES[source.statusType] : undefined;
    if (!source || (atExit && !name)) return undefined;
    const after = (start: ReturnType<typeof afterThrow>): Consequence => consequenceOf(graph, project.knowledge, start);
    const isStatus = source.consequence === "reports";
    const consequence = isStatus
      ? after(afterCall(node, name ? { name } : "failure"))
      : source.consequence === "throws"
        ? after(afterThrow(node))
        : "ends";
    if (consequence === "goesOn") return undefined;
    // An ending that comes anyway is not the failure's doing.
    const usual = after(afterCall(node, "success"));
    if (usual === "ends" || (isStatus && usual === consequence)) return undefined;
    const calls = [{ name: node.instruction.name, span: node.span }, ...source.calls];
    return { node, consequence, calls, statusType: source.statusType };
  };

  return function* (project, graph) {
    if (atExit && toleratesUnloading(graph)) return;
    for (const node of graph.nodes.filter(isCall)) {
      const failure = failureAt(project, graph, node);
      if (failure) yield failure;
    }
  };
}

const [inUse, atProcessExit] = [finder(false, DEPTH), finder(true, DEPTH)];

/** Throws `Unreadable`, as does `failuresAtExitIn`. */
export function failuresIn(project: Project, graph: Graph): Failure[] {
  return [...inUse(project, graph)];
}

export function failuresAtExitIn(project: Project, graph: Graph): Failure[] {
  return [...atProcessExit(project, graph)];
}

/** Whether an exception that leaves the function ends the process. A condition, as in `noexcept(false)`, says no. */
export function isNoexcept({ files, symbols }: Project, graph: Graph | undefined): boolean {
  if (!graph || graph.role === "lambda") return false;
  const { outline, owner, role } = graph;
  const head = files.textAround(outline).slice(outline.span.start, outline.body.start);
  if (/\bnoexcept\s*\((?!\s*true\s*\))/.test(head)) return false;
  if (outline.specifiers.has("noexcept")) return true;
  const mayThrow = (owner ? symbols.lineage(owner) : []).some(({ prototypes }) =>
    prototypes.some(({ name, specifiers }) => name.startsWith("~") && specifiers.has("false")),
  );
  // A macro after the parameters may stand for `noexcept(false)`.
  return role === "destructor" && !mayThrow && !/\)\s*[A-Z_]{3,}/.test(head);
}
