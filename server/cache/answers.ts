/**
 * Most results reach most files through questions such as "may this name lead to an allocation?". An edit seldom
 * changes those answers, so a result rests on them, and they are asked again.
 */
import { digestOf } from "../../analysis/base/digest";
import { OF_ONE_FILE, questionOf, SEPARATOR } from "../../analysis/base/lookups";

/** From `describeAnswer`, by lookup. */
export type Answers = Map<string, string>;

/** What an analysis has seen of the project. */
export interface Observations {
  readonly digests: readonly (readonly [path: string, digest: string])[];
  readonly answers: readonly (readonly [lookup: string, answer: string])[];
}

export interface Answerer {
  /** Undefined if it cannot be answered. */
  answer(question: string, key: string): string | undefined;
  /** Those since the last call. */
  takeObservations(): Observations;
}

const MAX_PLAIN_LENGTH = 20;

export function describeAnswer(answer: unknown): string {
  const plain = JSON.stringify(answer ?? null);
  return plain.length > MAX_PLAIN_LENGTH ? digestOf(plain).slice(0, MAX_PLAIN_LENGTH) : plain;
}

/** Gives the lookups whose answers differ now, and forgets those answers. `changed` has the changed files' paths. */
export function askAgain(answers: Answers, changed: ReadonlySet<string>, answerer: Answerer): Set<string> {
  const different = new Set<string>();
  for (const [lookup, before] of answers) {
    const { question = "", key = "" } = questionOf(lookup) ?? {};
    if (question.startsWith(OF_ONE_FILE) && !changed.has(key.split(SEPARATOR)[0] ?? "")) continue;
    if (answerer.answer(question, key) === before) continue;
    different.add(lookup);
    answers.delete(lookup);
  }
  return different;
}
