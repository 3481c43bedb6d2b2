/** Which of a function's calls take it down when CUDA fails, through its callees too. */
import type { Span } from "../base/source";
import { orUnreadable, Unreadable } from "../base/unreadable";
import { afterCall, afterThrow, consequenceOf, type Consequence } from "../checkers/failure";
import type { Cfg } from "../ir/cfg";
import { cudaApiOf, isCall, isDiscarded, type CallNode } from "../ir/search";
import { describesStatus, UNLOADED_STATUSES } from "../models/usage";
import type { FunctionOutline } from "../syntax/outline-types";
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

/** Each failure costs executions, so they are found one at a time. */
type Finder = (project: Project, cfg: Cfg) => Iterable<Failure>;

/** How many callees deep the failing call may lie. */
const DEPTH = 3;

/** The executor takes a test for these never to hold, so a callee's summary does not show that it lets them pass. */
function toleratesUnloading(cfg: Cfg): boolean {
  const names = Object.values(UNLOADED_STATUSES);
  const mentionsOne = ({ mentions }: FunctionOutline): boolean => names.some((name) => mentions.has(name));
  return cfg.nodes
    .filter(isCall)
    .some(({ instruction: { callee } }) => callee.kind === "project" && callee.candidates.some(mentionsOne));
}

/** With `atExit`, only releases fail, and with the status that they give once CUDA has unloaded. */
function finder(atExit: boolean, depth: number): Finder {
  const deeper = depth > 0 ? finder(atExit, depth - 1) : undefined;
  const firstIn = (project: Project, outline: FunctionOutline): Failure | undefined => {
    const cfg = deeper && project.relevance.mayHave("calls", outline.mentions) ? project.cfg(outline) : undefined;
    let first: Failure | undefined;
    for (const failure of (cfg && deeper?.(project, cfg)) ?? []) {
      if (failure.consequence !== "throws") first ??= failure;
      // What cannot leave the callee is reported there.
      else if (atExit || !isNoexcept(project, cfg)) return failure;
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

  const failureAt = (project: Project, cfg: Cfg, node: CallNode): Failure | undefined => {
    const source = node.next && sourceOf(project, node);
    if (source?.consequence === "reports" && isDiscarded(node)) return undefined;
    const name = source && atExit ? UNLOADED_STATUSES[source.statusType] : undefined;
    if (!source || (atExit && !name)) return undefined;
    const after = (start: ReturnType<typeof afterThrow>): Consequence =>
      consequenceOf(cfg, project.summaryProvider, start);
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

  return function* (project, cfg) {
    if (atExit && toleratesUnloading(cfg)) return;
    for (const node of cfg.nodes.filter(isCall)) {
      const failure = failureAt(project, cfg, node);
      if (failure) yield failure;
    }
  };
}

const [inUse, atProcessExit] = [finder(false, DEPTH), finder(true, DEPTH)];

/** Throws `Unreadable`, as does `failuresAtExitIn`. */
export function failuresIn(project: Project, cfg: Cfg): Failure[] {
  return [...inUse(project, cfg)];
}

export function failuresAtExitIn(project: Project, cfg: Cfg): Failure[] {
  return [...atProcessExit(project, cfg)];
}

/** Whether an exception that leaves the function ends the process. A condition, as in `noexcept(false)`, says no. */
export function isNoexcept({ files, symbols }: Project, cfg: Cfg | undefined): boolean {
  if (!cfg || cfg.role === "lambda") return false;
  const { outline, owner, role } = cfg;
  const head = files.textAround(outline).slice(outline.span.start, outline.body.start);
  if (/\bnoexcept\s*\((?!\s*true\s*\))/.test(head)) return false;
  if (outline.specifiers.has("noexcept")) return true;
  const mayThrow = (owner ? symbols.lineage(owner) : []).some(({ prototypes }) =>
    prototypes.some(({ name, specifiers }) => name.startsWith("~") && specifiers.has("false")),
  );
  // A macro after the parameters may stand for `noexcept(false)`.
  return role === "destructor" && !mayThrow && !/\)\s*[A-Z_]{3,}/.test(head);
}
