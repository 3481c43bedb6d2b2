/** Tells of the checks whose definition is not found, and whether a finding could hang on what they do. */
import type { Checker } from "../../engine/checker";
import type { Call, Node } from "../../ir/cfg";
import { isStatusName } from "../../models/naming";
import { baseName } from "../../syntax/declarators";
import { callsCuda, callsIn, someCall } from "../calls";
import { held } from "../resources/resources";
import { changesOn } from "../saved-state/changes";

function returnsStatus({ callee }: Call): boolean {
  const candidates = callee.kind === "project" ? callee.candidates : [];
  return candidates.some(({ returnType }) => isStatusName(baseName(returnType)));
}

/** Reports each use of one. */
export const unknownChecks: Checker<Node> = {
  name: "unknown checks",
  isInterested: (cfg) =>
    someCall(cfg, ({ callee }) => callee.kind === "unknown" && callee.isCheck === true) &&
    (callsCuda(cfg) || callsIn(cfg).some(returnsStatus)),

  unknownCheck: ({ context, node }) => context.report(unknownChecks, node),
};

/** Reports the calls whose resource is held, or whose change is in force, while one may fail, here or in a callee. */
export const openAtUnknownCheck: Checker<Node> = {
  name: "open at an unknown check",
  mayLeave(context, failed) {
    for (const { acquired } of held(failed)) context.report(openAtUnknownCheck, acquired.node);
    for (const { node } of changesOn(failed).values()) context.report(openAtUnknownCheck, node);
  },
};
