import { SEPARATOR } from "../base/lookups";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Project } from "./project";

/**
 * Takes what `compute` would give from the scan's store, or puts it there. `kind` tells it from all else that is stored
 * of the function. Where there is no store, or the function cannot be found by its name, it is just computed.
 *
 * A project that is being edited only takes, and only what lies in other files. So it misses what an edit does to such a
 * callee, and a scan must confirm its results.
 */
export function throughStore<Value>(
  { files, dependencies, store: { summaries } }: Project,
  kind: string,
  outline: FunctionOutline,
  compute: () => Value,
): Value {
  const { name, span } = outline;
  // Unlike its offset, this outlasts an edit to another function.
  const overload = (): number => files.functionsNamed(span.path, name).indexOf(outline);
  if (!summaries || overload() < 0) return compute();
  const key = [kind, span.path, name, overload()].join(SEPARATOR);
  const stored = summaries.get(key);
  if (!dependencies.isFinal) {
    const isInPlace = stored && [span.path, ...stored.paths].every((path) => files.isUnedited(path));
    return isInPlace ? (stored.value as Value) : compute();
  }
  if (stored) {
    dependencies.restOn([key]);
    return stored.value as Value;
  }
  const lookups = new Set<string>();
  try {
    const value = dependencies.recordLookups(lookups, () => {
      // The lookup of the function's own text.
      overload();
      return compute();
    });
    summaries.add(key, value, lookups);
    dependencies.restOn([key]);
    return value;
  } catch (error) {
    dependencies.restOn(lookups);
    throw error;
  }
}
