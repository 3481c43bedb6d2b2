import { flatMap } from "../../base/collections";
import type { Cfg } from "../../ir/cfg";
import { apiOf, isCall, placeIn, valuesIn, withLambdas } from "../../ir/search";
import type { StateKind } from "../../models/types";

/** The settings that the function saves in a local which nothing names again. That shows a restore was meant. */
export function settingsSavedInVain(cfg: Cfg): StateKind[] {
  return flatMap(cfg.nodes.filter(isCall), (node) => {
    const setting = apiOf(node)?.setting;
    const place = setting?.role === "get" ? placeIn(node.instruction.arguments[setting.argument]) : undefined;
    if (!setting || place?.kind !== "variable" || place.variable.role !== "local") return [];
    const { variable } = place;
    const isNamedAgain = flatMap(withLambdas(cfg), ({ nodes }) => nodes).some(
      (other) =>
        other.span.start !== node.span.start &&
        valuesIn(other.instruction).some((value) => {
          const named = placeIn(value);
          return named?.kind === "variable" && named.variable === variable;
        }),
    );
    // A macro that is empty in this build, or a cast to void, names it in the text alone.
    const isSpelledAgain = cfg.syntax.tokens.some(
      ({ text, outer }) => text === variable.name && outer.start >= node.span.end,
    );
    return isNamedAgain || isSpelledAgain ? [] : setting.kind;
  });
}
