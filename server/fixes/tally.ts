/** Compares the findings of two versions of the code, whose lines differ. */
import { groupBy } from "../../analysis/base/collections";
import type { Finding } from "../../rules/finding";
import type { Identity } from "../baseline/identity";

type Listed = Finding & { readonly identity?: Identity };

/** Less than a baseline's identity, as a fix for one finding may reword the code that another marks. */
export function keyOf({ span, rule, symbol, identity }: Listed): string {
  return [span.path, identity?.scope, rule, symbol].join("\n");
}

/** Those of `findings` for which `others` has no counterpart. */
export function surplus<Item extends Finding>(findings: readonly Item[], others: readonly Finding[]): Item[] {
  const counterparts = groupBy(others, keyOf);
  return findings
    .toReversed()
    .filter((finding) => !counterparts.get(keyOf(finding))?.pop())
    .reverse();
}
