/** Small steps that the fixes of the rules without resource facts share. */
import type { FileContext } from "../../analysis/api/database";
import type { Cfg, Node } from "../../analysis/api/ir";
import { lex, type Span } from "../../analysis/api/syntax";
import type { Edit } from "../fix";
import { Names } from "./names";
import { covers, isInBlock, readStatements, type Statement } from "./statements";

export function insertion(path: string, offset: number, text: string): Edit {
  return { path, start: offset, end: offset, text };
}

export function textAt(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

/** Gives names that nothing in the file spells. */
export function namesFor({ project, path, text }: FileContext, samples: readonly string[] = []): Names {
  return new Names(
    lex(text, { insideDirective: true }).map((token) => token.text),
    samples,
    (name) => project.macros.choice(path, name, text.length).candidates.length > 0,
  );
}

/** The innermost statement of the text that holds the node, if code can be put before and after it. */
export function statementAround(cfg: Cfg, text: string, node: Node): Statement | undefined {
  const statement = readStatements(cfg, text).findLast((one) => one.form !== "opaque" && covers(one, node));
  return statement && isInBlock(statement) && !statement.hasLabel ? statement : undefined;
}
