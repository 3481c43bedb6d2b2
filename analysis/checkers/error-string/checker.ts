/** Follows the null that a lookup writes for a status that it does not know, to where it is used as text. */
import { argumentOf } from "../../engine/call-site";
import type { Checker } from "../../engine/checker";
import { assume, truthOf } from "../../engine/constraints";
import { pointeesOf, write } from "../../engine/memory";
import { conjure, NONZERO, nullFrom } from "../../engine/symbolic-values";
import type { Node } from "../../ir/cfg";
import { someCall } from "../calls";

export interface NullStringUse {
  readonly lookup: Node;
  readonly use: Node;
  /** Which argument of the use it is. */
  readonly argument: number;
}

export const errorStrings: Checker<NullStringUse> = {
  name: "error strings",
  isInterested: (cfg) => someCall(cfg, ({ callee }) => callee.kind === "api" && callee.api.errorString !== undefined),

  evalCall(state, site) {
    const { context, node, call } = site;
    if (call.callee.kind !== "api" || call.callee.api.errorString === undefined) return undefined;
    const target = pointeesOf(argumentOf(site, call.callee.api.errorString), false);
    const status = conjure(node.index, "status", "status");
    const code = argumentOf(site, 0);
    // A lookup in a macro's body is checked once, in the definition. The table that it is called through may be an argument.
    const isWritten = node.syntax !== undefined && !context.cfg.syntax.token(node.syntax.last).macro;
    const prefix = call.callee.api.library.status?.failurePrefix;
    const isKnownCode =
      truthOf(state, code) === false || (code.kind === "named" && !!prefix && code.name.startsWith(prefix));
    const ways = isWritten && !isKnownCode && !context.forSummary ? [state, state.clone()] : [state];
    return ways.map((way, fails) => {
      assume(way, status, fails === 1);
      write(way, target, fails ? nullFrom(node) : NONZERO, node);
      return { state: way, result: status };
    });
  },

  readText(context, value, use, argument) {
    if (value.kind === "null") context.report(errorStrings, { lookup: value.source, use, argument });
  },
};
