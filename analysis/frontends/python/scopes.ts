import type { NamedScope } from "../language";

/** By indentation alone, so that it also holds in a file that does not parse. */
export function scopesIn(text: string): NamedScope[] {
  const scopes: NamedScope[] = [];
  const open: { name: string; start: number; end: number; depth: number }[] = [];
  const statement = /("""|''')[^]*?\1|^([ \t]*)(?=[\w@])(?:(?:async[ \t]+)?(?:def|class)[ \t]+(\w+))?/gm;
  for (const { 2: indent, 3: name, index } of text.matchAll(statement)) {
    if (indent === undefined) continue;
    for (let last = open.at(-1); last && last.depth >= indent.length; last = open.at(-1)) {
      last.end = index;
      open.pop();
    }
    if (name === undefined) continue;
    const outer = open.at(-1)?.name;
    const scope = { name: outer ? `${outer}.${name}` : name, start: index, end: text.length, depth: indent.length };
    open.push(scope);
    scopes.push(scope);
  }
  return scopes;
}
