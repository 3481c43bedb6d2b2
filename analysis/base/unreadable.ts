/** A function cannot be analysed. The message finishes the sentence "It was skipped because …". */
export class Unreadable extends Error {}

/** Makes the refusal a value, which can be cached. */
export function orUnreadable<Value>(read: () => Value): Value | Unreadable {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

export function readable<Value>(value: Value | Unreadable): Value {
  if (value instanceof Unreadable) throw value;
  return value;
}

/** Real code stays far below this; deeper trees would overflow the stack of all that recurses over them. */
export const MAX_TREE_DEPTH = 600;

export function tooManyPaths(): Unreadable {
  return new Unreadable("it has too many paths");
}

export function tooDeep(): Unreadable {
  return new Unreadable("it is nested too deeply");
}
