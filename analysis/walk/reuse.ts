/**
 * A function is walked for each call depth and after each edit to a callee, and mostly comes out the same. While a
 * statement is typed, a callee also goes back and forth between readable and not.
 */
import type { Graph } from "../flow/graph";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Knowledge } from "./context";
import { examine, type ClassKnowledge } from "./examine";
import type { FunctionFacts } from "./function-facts";
import { summarize } from "./summarize";
import { areSameSummaries, inNormalForm, type Anchor } from "./summary-form";
import type { Summary } from "./summary-types";

/** Asks what a walk asked, and tells whether the answer is the same. */
type Question = (knowledge: Knowledge) => boolean;

interface Walked<Result> {
  readonly questions: readonly Question[];
  readonly result: Result;
}

/** A callee before a statement is typed in it, in the middle, and after. */
const MAX_VERSIONS = 3;
/** For each depth at which a function can be called. */
const MAX_SUMMARIES = 4 * MAX_VERSIONS;

function noted(knowledge: Knowledge, questions: Question[]): Knowledge {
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
  return {
    ...knowledge,
    summary: noting((from, outline) => from.summary(outline)),
    hints: noting((from, outline) => from.hints(outline)),
    prospects: noting((from, outline) => from.prospects(outline)),
    extent: noting((from, outline) => from.extent(outline)),
    cleansUp: (owner, field) => noting((from) => from.cleansUp(owner, field))(undefined),
  };
}

/** The items of each key that were last used. */
class Recent<Key extends object, Item> {
  private readonly lists = new WeakMap<Key, readonly Item[]>();

  constructor(private readonly limit: number) {}

  findOrAdd(key: Key, fits: (item: Item) => boolean, make: () => Item): Item {
    const item = this.lists.get(key)?.find(fits) ?? make();
    const others = this.lists.get(key)?.filter((other) => other !== item) ?? [];
    this.lists.set(key, [item, ...others].slice(0, this.limit));
    return item;
  }
}

function walkOnce<Result>(
  earlier: Recent<Graph, Walked<Result>>,
  graph: Graph,
  knowledge: Knowledge,
  walk: (knowledge: Knowledge) => Result,
): Result {
  const walkAfresh = (): Walked<Result> => {
    const questions: Question[] = [];
    const noting = noted(knowledge, questions);
    const result = walk(noting);
    // A fix walks again later, and must get the answers of that time.
    Object.assign(noting, knowledge);
    return { questions, result };
  };
  return earlier.findOrAdd(graph, ({ questions }) => questions.every((isSame) => isSame(knowledge)), walkAfresh).result;
}

/** Walks a graph only if the project answers some question of each earlier walk differently. */
export class EarlierWalks {
  private readonly forSummaries = new Recent<Graph, Walked<Summary | undefined>>(MAX_SUMMARIES);
  private readonly forFacts = new Recent<Graph, Walked<FunctionFacts>>(MAX_VERSIONS);
  private readonly summaries = new Recent<FunctionOutline | Graph, Summary>(MAX_SUMMARIES);

  /** `isFinal`: no file will change. */
  constructor(private readonly isFinal: boolean) {}

  summarize(graph: Graph, knowledge: Knowledge, anchor: Anchor): Summary | undefined {
    return walkOnce(this.forSummaries, graph, knowledge, (noting) => {
      const found = summarize(graph, noting);
      if (!found) return undefined;
      const normal = inNormalForm(found, anchor);
      // An outline outlasts edits, but also the graphs that a scan frees.
      const key = this.isFinal ? graph : graph.outline;
      // The same object as before, so that the walks of its callers can be reused in turn.
      return this.summaries.findOrAdd(
        key,
        (other) => areSameSummaries(other, normal),
        () => normal,
      );
    });
  }

  examine(graph: Graph, knowledge: Knowledge, ofClass?: ClassKnowledge): FunctionFacts {
    if (this.isFinal || ofClass) return examine(graph, knowledge, ofClass);
    return walkOnce(this.forFacts, graph, knowledge, (noting) => examine(graph, noting));
  }
}
