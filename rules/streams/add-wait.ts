import { spellingBeside, type Operation } from "../../analysis/api/database";
import type { Node } from "../../analysis/api/ir";
import { streamWaitBeside } from "../../analysis/api/models";
import { encloses } from "../../analysis/api/syntax";
import { layoutOf } from "../../fixes/cpp/body";
import { checkMacroFor } from "../../fixes/cpp/checks-in-use";
import { insertion, statementAround } from "../../fixes/edit/editing";
import type { Fix } from "../../fixes/fix";
import type { Source } from "../common/expressions";

/** Puts a wait for the copy's stream before the statement of the node. */
export function waitBefore(source: Source, copy: Operation, node: Node): Fix[] {
  const { project, cfg, path, text } = source.context;
  const layout = layoutOf(project, path);
  const statement = statementAround(cfg, text, node);
  const wait = copy.isWrapped ? undefined : streamWaitBeside(copy.api);
  const name = wait && spellingBeside(project, cfg, copy.node, wait);
  const stream = source.local(copy.syntax.stream);
  if (!statement || !layout.startsLine(statement.start) || statement.entry.index <= copy.node.index) return [];
  if (!name || !stream || !encloses(stream.scope, node.syntax)) return [];
  const call = `${name}(${source.spelling(copy.syntax.stream)})`;
  const macro = checkMacroFor(source.context, copy.api.library, copy.node);
  const line = `${macro ? `${macro}(${call})` : call};${layout.lineEnd}${layout.indentAt(statement.start)}`;
  // The check may leave the function, and a wait is illegal while the stream is captured.
  return [{ title: "Wait for the stream first", safety: "unsafe", edits: [insertion(path, statement.start, line)] }];
}
