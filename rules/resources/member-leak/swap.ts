/** A move assignment swaps the two handles, so that the object which is moved from releases the old one. */
import type { CfgContext } from "../../../analysis/api/database";
import type { Node } from "../../../analysis/api/ir";
import { layoutOf } from "../../../fixes/cpp/body";
import { textAt } from "../../../fixes/edit/editing";
import { includeStandard } from "../../../fixes/edit/includes";
import { standardNamespace } from "../../../fixes/edit/standard-names";
import { covers, readStatements, type Statement } from "../../../fixes/edit/statements";
import type { Fix } from "../../../fixes/fix";
import { unlessRefused } from "../../../fixes/refusal";

/** Only where one plain statement takes the handle, another clears it, and nothing else names it. */
export function swapHandles({ project, cfg, path, text }: CfgContext, overwrite: Node, member: string): Fix[] {
  const { outline } = cfg;
  const other = outline.parameters[0]?.name;
  const isMove = text.slice(outline.nameSpan.end, outline.body.start).includes("&&");
  const layout = layoutOf(project, path);
  const statements = readStatements(cfg, text).filter(({ block }) => block === cfg.body.children.at(-1));
  const matching = (pattern: string): Statement | undefined =>
    statements.find(
      ({ form, span, prefix }) =>
        form === "written" && !prefix && new RegExp(`^${pattern};$`).test(textAt(text, span).replace(/\s/g, "")),
    );
  const theirs = `${other}\\.${member}`;
  const take = matching(`(?:this->)?${member}=(?:${theirs}|std::move\\(${theirs}\\))`);
  const clear = matching(`${theirs}=(?:0|NULL|nullptr|\\{\\})`);
  const mentions = cfg.syntax.tokens.filter((token) => token.text === member).length;
  if (!isMove || !take || !clear || !covers(take, overwrite) || mentions !== 3) return [];
  const { start, end } = clear.span;
  if (start < take.start || !layout.startsLine(start) || layout.endOfLine(end) !== end) return [];
  const include = unlessRefused(() => includeStandard(project, layout, "utility", outline.span.start));
  const swap = `${standardNamespace(project, path, outline.scope)}::swap(${member}, ${other}.${member});`;
  const edits = [
    { ...take.span, text: swap },
    { path, start: layout.lineStart(start), end: end + layout.lineEnd.length, text: "" },
  ];
  // The object that is moved from is no longer empty.
  return include
    ? [{ title: `Swap \`${member}\` with the other's`, safety: "unsafe", edits: [...include, ...edits] }]
    : [];
}
