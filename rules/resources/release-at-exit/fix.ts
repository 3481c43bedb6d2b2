import { isHeader, type FileContext } from "../../../analysis/api/database";
import type { Declared, Token } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";

/** `static Pool pool;` becomes `static auto& pool = *new Pool();`. Its uses stay as they are, and the driver frees all at exit. */
export function neverDestroy(
  { path, text }: FileContext,
  { type }: Declared,
  tokens: readonly Token[],
  name: Token,
): Fix[] {
  const at = tokens.indexOf(name);
  const [storage, first, last, end] = [tokens[0], tokens[1], tokens[at - 1], tokens.at(-1)];
  // Other files may declare it with its type.
  if (storage?.text !== "static" || isHeader(path) || type.isArray || type.isConst || !first || !last || !end)
    return [];
  const rest = tokens.slice(at + 1).map((token) => token.text);
  if (
    !/^(?:|\{\}|=\{\}|=nullptr)$/.test(rest.join("")) ||
    tokens.some((token) => /^(?:inline|constinit|struct|class)$/.test(token.text))
  )
    return [];
  const declaration = `auto& ${name.text} = *new ${text.slice(first.start, last.end)}()`;
  // Its destructor may do more than release, such as flush a file.
  return [
    {
      title: `Never destroy \`${name.text}\``,
      safety: "unsafe",
      edits: [{ path, start: first.start, end: end.end, text: declaration }],
    },
  ];
}
