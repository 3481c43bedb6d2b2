import { lex } from "../../analysis/api/syntax";

const CONTINUATION = "    ";

/** Breaks an overlong line of code as clang-format would, or leaves it if no simple break helps. */
export function wrap(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  const indent = /^\s*/.exec(line)?.[0] ?? "";
  const tokens = lex(line);
  if (tokens.at(-1)?.text !== ";") return [line];
  const open = tokens.findLast(({ text }, at) => text === "(" && depthAt(at) === 0);
  const breaks: [offset: number, indent: string][] = [];
  const comma = tokens.findLast(({ text, end }, at) => text === "," && depthAt(at) === 1 && end <= width);
  if (open && comma && comma.start > open.start)
    breaks.push([comma.end, indent + " ".repeat(open.end - indent.length)]);
  if (open) breaks.push([open.end, indent + CONTINUATION]);
  const equals = tokens.find(({ text }, at) => text === "=" && depthAt(at) === 0);
  if (equals) breaks.unshift([equals.end, indent + CONTINUATION]);
  const candidates = breaks.map(([at, hanging]) => [line.slice(0, at), hanging + line.slice(at).trimStart()]);
  const name = open && tokens[tokens.indexOf(open) - 1];
  const angle = tokens.find(({ text }) => text === "<");
  if (name && angle && tokens[tokens.indexOf(name) - 1]?.text === ">") {
    // A declaration breaks after its type, and then between the type's arguments.
    const [type, rest] = [line.slice(0, name.start).trimEnd(), indent + CONTINUATION + line.slice(name.start)];
    const [first = "", ...others] = type.split(/(?<=,) (?=decltype)/);
    const aligned = others.map((argument) => indent + " ".repeat(angle.end - indent.length) + argument);
    candidates.push([type, rest], [first, ...aligned, rest]);
  }
  return candidates.find((lines) => lines.every(({ length }) => length <= width)) ?? [line];

  function depthAt(index: number): number {
    return tokens.slice(0, index).reduce((depth, { text }) => depth + Number(text === "(") - Number(text === ")"), 0);
  }
}
