import type { Table } from "../base/memo";
import type { Project } from "./project";

function withTable<Key, Value>(
  makeTable: (project: Project) => Table<Key, Value>,
): (project: Project, key: Key) => Value {
  const tables = new WeakMap<Project, Table<Key, Value>>();
  return (project, key) => {
    let table = tables.get(project);
    if (!table) tables.set(project, (table = makeTable(project)));
    return table.get(key);
  };
}

/** Caches a function for each project, until what it read changes. It must not call itself with the same key. */
export function perProject<Key, Value>(
  compute: (project: Project, key: Key) => Value,
  isSame?: (before: Value, after: Value) => boolean,
): (project: Project, key: Key) => Value {
  return withTable((project) => project.dependencies.table((key: Key) => compute(project, key), isSame));
}

const lastingQuestions = new Map<string, (project: Project, name: string) => boolean>();

/** The answer to any lasting question, as a lookup has recorded it. */
export function answerIn(project: Project, question: string, key: string): unknown {
  return lastingQuestions.get(question)?.(project, key) ?? project.dependencies.questions.get(question)?.get(key);
}

/** As `perProject`, for a yes or no that outlasts a scan's forgetting. `question` names it. */
export function lastingPerProject(
  question: string,
  compute: (project: Project, name: string) => boolean,
): (project: Project, name: string) => boolean {
  const ask = withTable((project) => project.dependencies.lastingTable(question, (name) => compute(project, name)));
  lastingQuestions.set(question, ask);
  return ask;
}
