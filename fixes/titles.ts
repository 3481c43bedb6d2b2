/** A title names no more things than this. */
const MAX_NAMED = 3;

/** "a, b and c", or "a, b and 5 more". */
export function listOf(things: readonly string[]): string {
  const all = [...new Set(things)];
  const named = all.length > MAX_NAMED ? [...all.slice(0, MAX_NAMED - 1), `${all.length - MAX_NAMED + 1} more`] : all;
  return named.join(", ").replace(/, (?=[^,]*$)/, " and ");
}
