/** The texts before and after a fix, from one text whose lines start with `-`, `+` or a space, as a diff's do. */
export function diff(strings: TemplateStringsArray): [before: string, after: string] {
  const lines = strings.raw.join("").split("\n").slice(1);
  const without = (mark: string): string =>
    lines.flatMap((line) => (line.startsWith(mark) ? [] : line.slice(1))).join("\n");
  return [without("+"), without("-")];
}
