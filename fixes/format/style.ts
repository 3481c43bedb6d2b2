/** The style in which a fix lays out its lines. */
import { posix } from "node:path";
import { perProject, type Project } from "../../analysis/api/database";
import type { Layout } from "../edit/layout";
import { isStyle } from "./clang-format";

export const STYLE_FILES = [".clang-format", "_clang-format"];
const INHERITS = /^BasedOnStyle:\s*["']?InheritParentConfig["']?.*/im;
const TAB_WIDTH = 4;

/** A file that inherits keeps its own options, and gets the rest from the one above. */
function settingsIn(project: Project, folder: string): string | undefined {
  if (!folder.startsWith(project.root)) return undefined;
  const above = (): string | undefined =>
    folder === posix.dirname(folder) ? undefined : settingsIn(project, posix.dirname(folder));
  const [own] = STYLE_FILES.flatMap((name) => project.files.text.get(posix.join(folder, name)) ?? []);
  if (own === undefined) return above();
  if (!INHERITS.test(own)) return own;
  const optionsOf = (settings: string): string[] => settings.match(/^\w+:.*(?:\r?\n[ \t].*)*/gm) ?? [];
  const options = [...optionsOf(above() ?? ""), ...optionsOf(own.replace(INHERITS, ""))];
  return [...new Map(options.map((option) => [option.split(":")[0], option])).values()].join("\n");
}

/** The `.clang-format` that governs a folder, if it can be read. */
export const configuredStyle = perProject((project, folder: string): string | undefined => {
  const settings = settingsIn(project, folder);
  return settings && !/^DisableFormat:\s*true/m.test(settings) && isStyle(settings) ? settings : undefined;
});

export function columnLimitOf(style: string): number | undefined {
  return Number(/^ColumnLimit:\s*(\d+)/m.exec(style)?.[1]) || undefined;
}

/** Enough of a file's own habits to break a long statement. */
export function observedStyle({ indentUnit, width, starOnName }: Layout): string {
  const usesTabs = indentUnit.includes("\t");
  return JSON.stringify({
    BasedOnStyle: "LLVM",
    ColumnLimit: width,
    IndentWidth: usesTabs ? TAB_WIDTH : indentUnit.length,
    TabWidth: TAB_WIDTH,
    UseTab: usesTabs ? "ForContinuationAndIndentation" : "Never",
    PointerAlignment: starOnName ? "Right" : "Left",
    BreakStringLiterals: false,
    ReflowComments: false,
  });
}
