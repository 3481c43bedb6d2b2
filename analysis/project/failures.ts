/** Which of a function's calls take it down when CUDA fails, through its callees too. */
import { describesStatus, UNLOADED_STATUSES } from "../catalog/usage";
import type { Graph } from "../flow/graph";
import { cudaApiOf, isCall, isDiscarded, type CallNode } from "../flow/search";
import type { Span } from "../source";
import type { FunctionOutline } from "../syntax/outline-types";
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

type Finder = (project: Project, graph: Graph) => Failure[];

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
  const ofCallee = perProject((project, outline: FunctionOutline): Failure | undefined => {
    const graph = deeper && leadsToCudaCall(project, outline.mentions) ? project.graph(outline) : undefined;
    const failures = (graph && deeper?.(project, graph)) ?? [];
    // What cannot leave the callee is reported there.
    const leaving = failures.filter(
      ({ consequence }) => atExit || consequence !== "throws" || !isNoexcept(project, graph),
    );
    return leaving.find(({ consequence }) => consequence === "throws") ?? leaving[0];
  });

  const sourceOf = (project: Project, node: CallNode): Omit<Failure, "node"> | undefined => {
    const api = cudaApiOf(node);
    const { callee } = node.instruction;
    if (api?.library.status && !describesStatus(api) && (!atExit || api.releases.length > 0))
      return { consequence: "reports", calls: [], statusType: api.library.status.type };
    const failures = callee.kind === "project" ? callee.candidates.map((outline) => ofCallee(project, outline)) : [];
    return failures.every((failure) => failure?.consequence === failures[0]?.consequence) ? failures[0] : undefined;
  };

  return (project, graph) => {
    if (atExit && toleratesUnloading(graph)) return [];
    return graph.nodes.filter(isCall).flatMap((node): Failure[] => {
      const source = node.next && sourceOf(project, node);
      if (source?.consequence === "reports" && isDiscarded(node)) return [];
      const name = source && atExit ? UNLOADED_STATUSES[source.statusType] : undefined;
      if (!source || (atExit && !name)) return [];
      const after = (start: ReturnType<typeof afterThrow>): Consequence =>
        consequenceOf(graph, project.knowledge, start);
      const isStatus = source.consequence === "reports";
      const consequence = isStatus
        ? after(afterCall(node, name ? { name } : "failure"))
        : source.consequence === "throws"
          ? after(afterThrow(node))
          : "ends";
      if (consequence === "goesOn") return [];
      // An ending that comes anyway is not the failure's doing.
      const usual = after(afterCall(node, "success"));
      if (usual === "ends" || (isStatus && usual === consequence)) return [];
      const calls = [{ name: node.instruction.name, span: node.span }, ...source.calls];
      return [{ node, consequence, calls, statusType: source.statusType }];
    });
  };
}

export const failuresIn = finder(false, DEPTH);
export const failuresAtExitIn = finder(true, DEPTH);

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
