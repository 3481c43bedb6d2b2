/**
 * usage: drop-releases.ts FOLDER…
 * Deletes each release statement of real Python in turn, and counts those after which its file has a new or graver leak.
 * A wrapper's callers lie elsewhere, so the files that name its function or class are counted apart.
 */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { listedFunction } from "../../../analysis/models/lookup";
import { checkFile } from "../../../rules/runner/check";
import { MemoryProject } from "../../support/in-memory";

/** A line that is one call, or the assignment of its status; or such a line with the check that is wrapped around it. */
const STATEMENT = /^([ \t]*)((?:[\w, ()]+= *)?[\w.]+\((?:.*|\n[ \t]*[\w.]+\(.*\)\n[ \t]*)\))[ \t]*(?:#.*)?$/gm;

function releases(statement: string): boolean {
  // Releasing null starts the runtime, and frees nothing.
  if (/\((?:0|None)\)/.test(statement)) return false;
  return [...statement.matchAll(/\b(cu\w+)[(,]/g)].some(([, name = ""]) => listedFunction(name)?.releases.length);
}

/** Code that is quoted never runs, so deleting it loses nothing. */
function isInString(text: string, offset: number): boolean {
  return [...text.matchAll(/#.*|("""|''')[^]*?\1|(["'])(?:\\.|.)*?\2/g)].some(
    ({ 0: whole, index }) => index < offset && offset < index + whole.length,
  );
}

function leaksIn({ project }: MemoryProject, path: string): string[] {
  const text = project.files.text.get(path) ?? "";
  return checkFile(project, path)
    .findings.filter(({ rule }) => rule.includes("leak"))
    .map(({ rule, span }) => `${rule} ${text.slice(0, span.start).split("\n").length}`);
}

/** How many of those files are checked. */
const MAX_CALLERS = 8;

async function main(): Promise<void> {
  let [noticed, elsewhere, total] = [0, 0, 0];
  for (const folder of process.argv.slice(2)) {
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
      (name) => name.endsWith(".py") && statSync(join(folder, name)).isFile(),
    );
    const files = names.map((name) => [name, readFileSync(join(folder, name), "utf8")] as const);
    const memory = await MemoryProject.open(Object.fromEntries(files));
    for (const [name, text] of files) {
      const path = memory.path(name);
      const statements = [...text.matchAll(STATEMENT)].filter(
        ({ 2: code = "", index }) => releases(code) && !isInString(text, index),
      );
      if (statements.length === 0) continue;
      const before = leaksIn(memory, path);
      for (const { 0: whole, 1: indent = "", 2: code, index } of statements) {
        const dropped = `${text.slice(0, index)}${indent}pass${whole.replace(/./g, "")}${text.slice(index + whole.length)}`;
        total++;
        memory.write(path, dropped);
        if (leaksIn(memory, path).some((leak) => !before.includes(leak))) {
          noticed++;
          continue;
        }
        const [, owner] = [...text.slice(0, index).matchAll(/^(?:def|class) (\w+)/gm)].at(-1) ?? [];
        const use = new RegExp(String.raw`(?<!def |class )\b${owner}[(),]`);
        const callers = files
          .filter(([other, source]) => owner && other !== name && use.test(source))
          .slice(0, MAX_CALLERS);
        const leaksOfCallers = (): string[] =>
          callers.flatMap(([other]) => leaksIn(memory, memory.path(other)).map((leak) => other + leak));
        const after = leaksOfCallers();
        memory.write(path, text);
        const usual = after.length > 0 ? leaksOfCallers() : [];
        if (after.some((leak) => !usual.includes(leak))) elsewhere++;
        else
          console.log(
            `missed: ${join(folder, name)}:${text.slice(0, index).split("\n").length} ${code?.replace(/\s*\n\s*/g, "")}`,
          );
      }
      memory.write(path, text);
    }
  }
  console.log(`${noticed} of ${total} deleted releases are noticed in their file, and ${elsewhere} more in a caller's`);
}

void main();
