/** Starts a handle's flow at the call that acquires it. */
import { CALL_DEPTH } from "../../engine/context";
import type { PythonFunction } from "../../frontends/python/definitions";
import type { Call, Cfg, Node } from "../../ir/cfg";
import { isCall, isDiscarded, placeIn, variableIn } from "../../ir/search";
import type { ResourceKind } from "../../models/types";
import type { Project } from "../project";
import type { AccessPath } from "./access-paths";
import { closureCalledBy, HandleFlow } from "./handle-flow";
import { attributeBehind } from "./subjects";

function wrapperCalledBy(project: Project, cfg: Cfg, call: Call): Cfg | undefined {
  if (call.callee.kind === "value") return closureCalledBy(project, cfg, call);
  const outline = call.callee.kind === "project" ? (call.callee.candidates[0] as PythonFunction) : undefined;
  return outline && project.python.hints(outline).opens ? project.cfg(outline) : undefined;
}

/** The wrapper makes a handle unless it is given one, and this caller, which drops the result, gives one. */
export function isGivenItsResult(project: Project, cfg: Cfg, node: Node): boolean {
  if (!isCall(node) || !isDiscarded(node)) return false;
  const wrapper = wrapperCalledBy(project, cfg, node.instruction);
  return (wrapper?.nodes ?? []).some(({ instruction }) => {
    const result = instruction.kind === "return" ? variableIn(instruction.value) : undefined;
    return (
      result !== undefined && node.instruction.arguments[wrapper?.parameters.indexOf(result) ?? -1]?.kind === "read"
    );
  });
}

/** For each handle of that kind which the function makes for its caller, where it lies in the result. */
function handlesGivenBy(project: Project, cfg: Cfg, kind: ResourceKind, depth: number): AccessPath[][] {
  return cfg.nodes
    .flatMap((node) => flowsFrom(project, cfg, node, kind, depth))
    .filter(({ results, holders }) => results.length > 0 && holders.length === 0)
    .map(({ results }) => results.map(({ path }) => path));
}

/** A flow for each handle of that kind which the node acquires, as far as the attributes and globals that get it. */
export function flowsFrom(
  project: Project,
  cfg: Cfg,
  node: Node,
  kind: ResourceKind,
  depth = CALL_DEPTH,
): HandleFlow[] {
  if (!isCall(node)) return [];
  const { callee, result, arguments: values } = node.instruction;
  const follow = (seed: (flow: HandleFlow) => void): HandleFlow => {
    const flow = new HandleFlow(project, kind);
    flow.startIn(cfg);
    seed(flow);
    return flow.run();
  };
  const fromResult = (paths: readonly AccessPath[]): HandleFlow =>
    follow((flow) => paths.forEach((path) => result && flow.hold(result, path)));
  if (callee.kind === "api") {
    const call = callee.api.acquires.find((row) => row.kind.id === kind.id)?.call;
    if (call?.via === "result") return [fromResult([[]])];
    const given = values[call?.argument ?? 0];
    // A counted one, as the primary context, is often retained for good.
    const isSubject = call?.via === "subject" && !kind.isCounted && !kind.isContext;
    const output = call?.via === "out" ? placeIn(given) : isSubject ? attributeBehind(given) : undefined;
    return output ? [follow((flow) => flow.store(cfg, output, []))] : [];
  }
  const target = wrapperCalledBy(project, cfg, node.instruction);
  return target && depth > 0 ? handlesGivenBy(project, target, kind, depth - 1).map(fromResult) : [];
}
