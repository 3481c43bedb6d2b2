/** A function's summary is asked for at each call depth and after each edit, and mostly comes out the same. */
import type { Graph } from "../flow/graph";
import type { Knowledge } from "./context";
import { summarize } from "./summarize";
import type { Summary } from "./summary-types";

interface Walked {
  /** Each asks what the walk asked, and tells whether the answer is the same. */
  readonly questions: readonly ((knowledge: Knowledge) => boolean)[];
  readonly summary: Summary | undefined;
}

/** One for each depth at which a function can be called. */
const MAX_REMEMBERED = 4;

const walksByGraph = new WeakMap<Graph, readonly Walked[]>();

/** As `summarize`, but walks only if the project answers some question of each earlier walk differently. */
export function summarizeOnce(graph: Graph, knowledge: Knowledge): Summary | undefined {
  const earlier = walksByGraph.get(graph)?.find(({ questions }) => questions.every((isSame) => isSame(knowledge)));
  if (earlier) return earlier.summary;
  const questions: Walked["questions"][number][] = [];
  const noting = <Key, Answer>(ask: (from: Knowledge, key: Key) => Answer): ((key: Key) => Answer) => {
    const answers = new Map<Key, Answer>();
    return (key) => {
      if (answers.has(key)) return answers.get(key) as Answer;
      const answer = ask(knowledge, key);
      answers.set(key, answer);
      questions.push((other) => ask(other, key) === answer);
      return answer;
    };
  };
  const summary = summarize(graph, {
    summary: noting((from, outline) => from.summary(outline)),
    hints: noting((from, outline) => from.hints(outline)),
    cleansUp: (owner, field) => noting((from) => from.cleansUp(owner, field))(undefined),
  });
  walksByGraph.set(graph, [{ questions, summary }, ...(walksByGraph.get(graph) ?? [])].slice(0, MAX_REMEMBERED));
  return summary;
}
