import type { Random } from "../proof/generate/random";

const SNIPPETS = [
  ...["\n", "\n\n", " ", "// note\n", "/* note */", "int spare = 0;\n", "return;\n", "throw 3;\n", "goto cleanup;\n"],
  ...[
    "{",
    "}",
    "(",
    ")",
    ";",
    '"',
    "'",
    "/*",
    "<<<",
    ">>>",
    "::",
    "[&]",
    "\\\n",
    'R"(',
    "template <",
    "else ",
    "case 1:",
  ],
  ...["\n#if A\n", "\n#else\n", "\n#endif\n", "\n#undef SURELY\n", "\n#define cudaMalloc(...) 0\n", "#", "##"],
  ...["\n#define LOOP(x) LOOP(x) x##x __VA_OPT__(\n", "LOOP(", "struct Part { int size; };\n", "void extra() {}\n"],
  ...["cudaFree(inbox);\n", "cudaDeviceReset();\n", "// cuda-hygiene-ignore leak-on-error\n", "\u{1F600}", "\r\n"],
];

/** One edit such as typing, deleting, or cutting and pasting makes. */
export function edited(text: string, random: Random): string {
  const anywhere = (): number => random.between(0, text.length);
  const lineStart = (): number => text.lastIndexOf("\n", anywhere()) + 1;
  const at = random.chance(0.7) ? lineStart() : anywhere();
  const end = random.chance(0.7) ? text.indexOf("\n", at) + 1 || text.length : at + random.between(1, 40);
  const [before, piece, after] = [text.slice(0, at), text.slice(at, end), text.slice(end)];
  const action = random.pick(["type", "type", "type", "delete", "repeat", "move"]);
  if (action === "type")
    return before + random.pick(random.chance(0.6) ? SNIPPETS.slice(0, 6) : SNIPPETS) + piece + after;
  if (action === "repeat") return before + piece + piece + after;
  const [rest, to] = [before + after, lineStart()];
  return action === "delete" ? rest : rest.slice(0, to) + piece + rest.slice(to);
}

/** One key, or a backspace, anywhere. */
export function keyTyped(text: string, random: Random): string {
  const at = random.between(0, text.length);
  const key = random.pick([...'abn0 ;,=*(())[]<\n{}/"#', "", "", "", ""]);
  return text.slice(0, at) + key + text.slice(key === "" ? at + 1 : at);
}
