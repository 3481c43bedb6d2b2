/** A function's summary is asked for at each call depth and after each edit, and mostly comes out the same. */
import type { Graph } from "../flow/graph";
import type { Knowledge } from "./context";
import { summarize } from "./summarize";
import { areSameSummaries, inNormalForm, type Anchor } from "./summary-form";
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
export function summarizeOnce(graph: Graph, knowledge: Knowledge, anchor: Anchor): Summary | undefined {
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
  const found = summarize(graph, {
    summary: noting((from, outline) => from.summary(outline)),
    hints: noting((from, outline) => from.hints(outline)),
    extent: noting((from, outline) => from.extent(outline)),
    cleansUp: (owner, field) => noting((from) => from.cleansUp(owner, field))(undefined),
  });
  const normal = found && inNormalForm(found, anchor);
  const walks = walksByGraph.get(graph) ?? [];
  // The same object, so that the walks of its callers can be reused in turn.
  const summary = walks.find((walk) => areSameSummaries(walk.summary, normal))?.summary ?? normal;
  walksByGraph.set(graph, [{ questions, summary }, ...walks].slice(0, MAX_REMEMBERED));
  return summary;
}
