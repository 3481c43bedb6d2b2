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
