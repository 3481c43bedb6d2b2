/**
 * A function is executed for each call depth and after each edit to a callee, and mostly comes out the same. While a
 * statement is typed, a callee also goes back and forth between readable and not.
 */
import type { ClassSummary, SummaryProvider } from "../engine/context";
import type { FunctionFacts } from "./function-facts";
import { summarize } from "../engine/summarize";
import { areSameSummaries, inNormalForm, type Anchor } from "../engine/summary-form";
import type { Summary } from "../engine/summary-types";
import type { Cfg } from "../ir/cfg";
import type { FunctionOutline } from "../syntax/outline-types";
import { analyse } from "./function";

/** Asks what an execution asked, and tells whether the answer is the same. */
type Question = (summaryProvider: SummaryProvider) => boolean;

interface Executed<Result> {
  readonly questions: readonly Question[];
  readonly result: Result;
}

/** A callee before a statement is typed in it, in the middle, and after. */
const MAX_VERSIONS = 3;
/** For each depth at which a function can be called. */
const MAX_SUMMARIES = 4 * MAX_VERSIONS;

function noted(summaryProvider: SummaryProvider, questions: Question[]): SummaryProvider {
  const noting = <Key, Answer>(ask: (from: SummaryProvider, key: Key) => Answer): ((key: Key) => Answer) => {
    const answers = new Map<Key, Answer>();
    return (key) => {
      if (answers.has(key)) return answers.get(key) as Answer;
      const answer = ask(summaryProvider, key);
      answers.set(key, answer);
      questions.push((other) => ask(other, key) === answer);
      return answer;
    };
  };
  return {
    ...summaryProvider,
    summary: noting((from, outline) => from.summary(outline)),
    hints: noting((from, outline) => from.hints(outline)),
    prospects: noting((from, outline) => from.prospects(outline)),
    extent: noting((from, outline) => from.extent(outline)),
    borrowsArgument: (call, at) => noting((from) => from.borrowsArgument(call, at))(undefined),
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

function executeOnce<Result>(
  earlier: Recent<Cfg, Executed<Result>>,
  cfg: Cfg,
  summaryProvider: SummaryProvider,
  execute: (summaryProvider: SummaryProvider) => Result,
): Result {
  const executeAfresh = (): Executed<Result> => {
    const questions: Question[] = [];
    const noting = noted(summaryProvider, questions);
    const result = execute(noting);
    // A fix executes it again later, and must get the answers of that time.
    Object.assign(noting, summaryProvider);
    return { questions, result };
  };
  return earlier.findOrAdd(cfg, ({ questions }) => questions.every((isSame) => isSame(summaryProvider)), executeAfresh)
    .result;
}

/** Executes a graph only if the project answers some question of each earlier execution differently. */
export class EarlierExecutions {
  private readonly forSummaries = new Recent<Cfg, Executed<Summary | undefined>>(MAX_SUMMARIES);
  private readonly forFacts = new Recent<Cfg, Executed<FunctionFacts>>(MAX_VERSIONS);
  private readonly summaries = new Recent<FunctionOutline | Cfg, Summary>(MAX_SUMMARIES);

  /** `isFinal`: no file will change. */
  constructor(private readonly isFinal: boolean) {}

  summarize(cfg: Cfg, summaryProvider: SummaryProvider, anchor: Anchor): Summary | undefined {
    return executeOnce(this.forSummaries, cfg, summaryProvider, (noting) => {
      const found = summarize(cfg, noting);
      if (!found) return undefined;
      const normal = inNormalForm(found, anchor);
      // An outline outlasts edits, but also the graphs that a scan frees.
      const key = this.isFinal ? cfg : cfg.outline;
      // The same object as before, so that the executions of its callers can be reused in turn.
      return this.summaries.findOrAdd(
        key,
        (other) => areSameSummaries(other, normal),
        () => normal,
      );
    });
  }

  analyse(cfg: Cfg, summaryProvider: SummaryProvider, ofClass?: ClassSummary): FunctionFacts {
    if (this.isFinal || ofClass) return analyse(cfg, summaryProvider, ofClass);
    return executeOnce(this.forFacts, cfg, summaryProvider, (noting) => analyse(cfg, noting));
  }
}
