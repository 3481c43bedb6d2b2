/** Thrown by any part of a fix that cannot be sure. The finding stands without that fix. */
export class Refusal extends Error {}

export function refuse(reason: string): never {
  // Most options are refused, and nobody reads their stacks.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  const refusal = new Refusal(reason);
  Error.stackTraceLimit = stackTraceLimit;
  throw refusal;
}

/** Undefined if it refuses. */
export function unlessRefused<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The result for the first option that is not refused. */
export function firstAccepted<Option, Result>(options: readonly Option[], attempt: (option: Option) => Result): Result {
  for (const option of options.slice(0, -1)) {
    const result = unlessRefused(() => attempt(option));
    if (result !== undefined) return result;
  }
  return attempt(options.at(-1) ?? refuse("nothing that holds it can be named"));
}
