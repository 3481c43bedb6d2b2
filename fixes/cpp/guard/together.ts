/** One fix for all the guards of a function. */
import type { Edit, Fix } from "../../fix";
import { listOf } from "../../titles";
import { withoutLastResets, type Reset } from "./last-resets";

export interface Guard extends Fix {
  /** For a title: "`buffer`" and "std::unique_ptr". */
  readonly object: string;
  readonly owner: string;
  /** It holds the address of a handle that is no pointer, which takes a reader longer to see through. */
  readonly isByAddress?: boolean;
  /** What `edits` were made from, where they may leave a last release to the guard. */
  readonly draft?: { readonly edits: readonly Edit[]; readonly reset: Reset };
}

function areSame(one: Edit, other: Edit): boolean {
  return one.path === other.path && one.start === other.start && one.end === other.end && one.text === other.text;
}

/** An include or a deleter that they share is written once. Undefined if they edit the same text. */
export function together(guards: readonly Guard[], safety: Fix["safety"]): Fix | undefined {
  const edits: Edit[] = [];
  for (const guard of guards)
    edits.push(...(guard.draft ?? guard).edits.filter((edit) => !edits.some((other) => areSame(edit, other))));
  if (edits.some((one) => edits.some((other) => one !== other && one.start < other.end && other.start < one.end)))
    return undefined;
  const [owner, ...others] = new Set(guards.map((guard) => guard.owner));
  const means = others.length === 0 ? ` with a ${owner} each` : "";
  const resets = guards.flatMap(({ draft }) => draft?.reset ?? []);
  return {
    title: `Guard ${listOf(guards.map(({ object }) => object))}${means}`,
    safety,
    edits: withoutLastResets(edits, resets),
  };
}
