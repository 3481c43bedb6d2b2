import type { Table } from "../memo";
import type { Project } from "./project";

/** Caches a function for each project, until what it read changes. It must not call itself with the same key. */
export function perProject<Key, Value>(
  compute: (project: Project, key: Key) => Value,
  isSame?: (before: Value, after: Value) => boolean,
): (project: Project, key: Key) => Value {
  const tables = new WeakMap<Project, Table<Key, Value>>();
  return (project, key) => {
    const table = tables.get(project) ?? project.dependencies.table((inner: Key) => compute(project, inner), isSame);
    tables.set(project, table);
    return table.get(key);
  };
}
