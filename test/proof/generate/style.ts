import type { Random } from "./random";

/** How a function deals with a failed call. `twice` throws from a macro that evaluates its argument twice. */
export type Handling = "throw" | "twice" | "return" | "goto" | "die" | "manual" | "catch";

/** The habits of a file's imagined author. */
export interface Style {
  readonly isC: boolean;
  readonly handling: Handling;
  readonly indent: string;
  readonly lineEnd: string;
  readonly bracesOnOwnLine: boolean;
  readonly camelCase: boolean;
  readonly null: string;
  readonly checksReleases: boolean;
  /** The chance of each slip, such as a release forgotten on one way out. */
  readonly sloppiness: number;
}

export function chooseStyle(random: Random, isC: boolean, handlings: readonly Handling[]): Style {
  return {
    isC,
    handling: random.pick(handlings),
    indent: random.pick(["  ", "  ", "    ", "\t"]),
    lineEnd: random.chance(0.1) ? "\r\n" : "\n",
    bracesOnOwnLine: random.chance(0.2),
    camelCase: random.chance(0.4),
    null: isC || random.chance(0.2) ? "NULL" : "nullptr",
    checksReleases: random.chance(0.6),
    sloppiness: random.pick([0, 0, 0.15, 0.3]),
  };
}

export function spell(name: string, style: Style): string {
  return style.camelCase ? name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()) : name;
}

/** Indents lines by their braces. Labels and access specifiers stand one level out, and directives at the margin. */
export function layOut(lines: readonly string[], style: Style): string {
  const split = style.bracesOnOwnLine ? lines.flatMap(moveBraces) : lines;
  let depth = 0;
  const indented = split.map((line) => {
    if (line.startsWith("}")) depth--;
    const text =
      line === "" || line.startsWith("#") ? line : style.indent.repeat(/^\w+:$/.test(line) ? depth - 1 : depth) + line;
    if (line.endsWith("{")) depth++;
    return text + style.lineEnd;
  });
  return indented.join("");
}

function moveBraces(line: string): string[] {
  if (!line.endsWith(" {")) return [line];
  const head = line.slice(0, -2);
  return head.startsWith("} ") ? ["}", head.slice(2), "{"] : [head, "{"];
}
