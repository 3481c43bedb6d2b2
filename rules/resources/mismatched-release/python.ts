import type { Filling, Project, RuleContext } from "../../../analysis/api/database";
import { apiOf, isCall, type CallNode, type Place } from "../../../analysis/api/ir";
import { storedShape, type PythonCfg } from "../../../analysis/api/python";
import type { Fix } from "../../../fixes/fix";
import { fittingRelease } from "./fix";

/** The acquisition that fills the attribute or global, if the release does not fit it. */
export function unfittingStore(project: Project, cfg: PythonCfg, place: Place, release: CallNode): Filling | undefined {
  const shape = storedShape(project, cfg, place);
  const node = shape?.kind === "handle" ? shape.source : undefined;
  const acquires = node && apiOf(node)?.acquires[0];
  const fits = apiOf(release)?.releases.some(({ kind }) => kind === acquires?.kind);
  return node && isCall(node) && acquires && !fits ? { node, acquires } : undefined;
}

export function renameRelease({ facts }: RuleContext, node: CallNode, { node: source, acquires }: Filling): Fix[] {
  const { syntax, notes, nodes } = facts.cfg as PythonCfg;
  const callee = notes.callees.get(node);
  const name = notes.bound.get(node)?.module.write(fittingRelease(acquires));
  const isSameModule =
    name !== undefined &&
    /^[a-z]+/.exec(fittingRelease(acquires))?.[0] === /^[a-z]+/.exec(apiOf(node)?.name ?? "")?.[0];
  const hasKeyword = node.syntax && syntax.tokensOf(node.syntax).some(({ text }) => text === "=");
  if (callee?.type !== "attribute" || !isSameModule || hasKeyword || node.instruction.arguments.length !== 1) return [];
  const edits = [{ ...syntax.token(callee.last).site, text: name }];
  // Unresolved code may fill an attribute in another way.
  return [{ title: `Release it with ${name}`, safety: nodes.includes(source) ? "safe" : "unsafe", edits }];
}
