import { writeFileSync } from "node:fs";
import { posix } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { readRequiredText, rewriteSourceFile } from "../files/disk";
import { CONFIGURATION_NAMES, configurationsIn } from "../files/root";
import { readConfiguration } from "./configuration";
import { parseConfiguration } from "./parse";

/** Sets one entry of the project's configuration, and creates that file if need be. Throws if it cannot. */
export function setEntry(root: string, key: "checks" | "rules", name: string, value: string): void {
  // A file with a mistake is not edited.
  readConfiguration(root);
  const [existing] = configurationsIn(root);
  const path = existing ?? posix.join(root, CONFIGURATION_NAMES[0] as string);
  const before = existing === undefined ? "{}\n" : readRequiredText(existing);
  const after = withEntry(before, [key, name], value);
  parseConfiguration(path, after);
  if (existing === undefined) writeFileSync(path, after, { flag: "wx" });
  else rewriteSourceFile(path, before, after);
}

/** Keeps the comments, indentation and line ends. */
function withEntry(text: string, keys: string[], value: string): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, keys, value, { formattingOptions }));
}
