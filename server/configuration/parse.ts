import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type * as z from "zod/mini";
import { FileMistake } from "../errors";
import { Positions } from "../positions";
import { newerVersion } from "../wording";
import { ConfigurationFile, VERSION } from "./schema";

interface Problem {
  readonly offset: number;
  readonly reason: string;
}

/** Reads JSON with comments and trailing commas. Throws a `FileMistake` for the first thing that is wrong. */
export function parseConfiguration(path: string, text: string): ConfigurationFile {
  let result: ConfigurationFile | Problem;
  try {
    result = validate(text);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    result = { offset: 0, reason: "it is nested too deeply" };
  }
  if (!("reason" in result)) return result;
  const { start } = new Positions({ read: () => text }).range({ path, start: result.offset, end: result.offset });
  throw new FileMistake(path, result.reason, { line: start.line + 1, column: start.character + 1 });
}

function validate(text: string): ConfigurationFile | Problem {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) return { offset: errors[0].offset, reason: describeSyntaxError(errors[0], text) };
  if (!tree) return {};
  // First, as a later version's keys would otherwise be taken for misspelt ones.
  const version = findNodeAtLocation(tree, ["version"]);
  if (typeof version?.value === "number" && version.value > VERSION) {
    return { offset: version.offset, reason: newerVersion("configuration", version.value, VERSION) };
  }
  const repeated = repeatedKey(tree);
  if (repeated) return { offset: repeated.offset, reason: `${JSON.stringify(repeated.value)} is given twice` };
  const { data, error } = ConfigurationFile.safeParse(getNodeValue(tree));
  if (!error) return contradiction(data, tree) ?? data;
  // A misspelt key is also a missing one, and the spelling is the cause.
  const misspelt = error.issues.filter(({ code }) => code === "unrecognized_keys");
  return (misspelt.length > 0 ? misspelt : error.issues)
    .map((issue) => locate(issue, tree))
    .reduce((first, other) => (other.offset < first.offset ? other : first));
}

function describeSyntaxError({ error, offset, length }: ParseError, text: string): string {
  const code = printParseErrorCode(error);
  if (code === "InvalidSymbol") {
    return `unexpected ${JSON.stringify(text.slice(offset, offset + Math.min(length, 40)))}; keys and text need straight double quotes`;
  }
  if (code === "InvalidEscapeCharacter" || code === "InvalidUnicode") return "invalid escape; write paths with /";
  return code.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

/** JSON would keep the last one, and drop the first in silence. */
function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key = type === "object" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

function locate(issue: z.core.$ZodIssue, tree: Node): Problem {
  const path = issue.path.filter((step) => typeof step !== "symbol");
  const isAboutKey = issue.code === "unrecognized_keys" || issue.code === "invalid_key";
  const node = findNodeAtLocation(
    tree,
    issue.code === "unrecognized_keys" ? [...path, ...issue.keys.slice(0, 1)] : path,
  );
  const key = JSON.stringify(path.findLast((step) => typeof step === "string"));
  if (!node) return { offset: findNodeAtLocation(tree, path.slice(0, -1))?.offset ?? 0, reason: `${key} is missing` };
  if (isAboutKey || path.length === 0) return { offset: (node.parent ?? node).offset, reason: issue.message };
  return { offset: node.offset, reason: `${key}: ${issue.message}` };
}

function contradiction({ keeps = [], borrows = [] }: ConfigurationFile, tree: Node): Problem | undefined {
  const kept = new Set(keeps);
  const index = borrows.findIndex((name) => kept.has(name));
  const node = index < 0 ? undefined : findNodeAtLocation(tree, ["borrows", index]);
  return node && { offset: node.offset, reason: `"${borrows[index]}" is in both "keeps" and "borrows"` };
}
