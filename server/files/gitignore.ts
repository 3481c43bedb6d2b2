import { posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { pathFrom } from "./paths";
import { readSourceFile } from "./disk";

interface Layer {
  readonly folder: string;
  readonly patterns: Ignore;
}

/** The ignore files that apply in one folder. */
export class IgnoreRules {
  /** Innermost first, which is their order of precedence. */
  private constructor(private readonly layers: readonly Layer[]) {}

  /** The rules in a folder of the project. A folder that is asked for by name is never ignored as a whole. */
  static at(root: string, folder: string): IgnoreRules {
    const none = new IgnoreRules([]);
    if (folder === root) return none.adding(root, ".git/info/exclude").inside(root);
    const outer = IgnoreRules.at(root, posix.dirname(folder));
    return (outer.ignores(folder, "folder") ? none : outer).inside(folder);
  }

  /** The rules in a subfolder of the one that these apply in. */
  inside(folder: string): IgnoreRules {
    return new IgnoreRules(this.layers.map((layer) => entering(layer, folder))).adding(folder, ".gitignore");
  }

  ignores(path: string, kind: "file" | "folder"): boolean {
    for (const { folder, patterns } of this.layers) {
      const relative = pathFrom(folder, path);
      const { ignored, unignored } = patterns.test(kind === "folder" ? `${relative}/` : relative);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private adding(folder: string, name: string): IgnoreRules {
    // As in git, an unreadable ignore file ignores nothing.
    const file = readSourceFile(posix.join(folder, name));
    if ("problem" in file) return this;
    return new IgnoreRules([{ folder, patterns: compilePatterns(file.text) }, ...this.layers]);
  }
}

/**
 * A layer's patterns ignore all that is in a folder which they match. Where an inner layer has included that folder
 * again, git goes on to judge each entry by itself.
 */
function entering(layer: Layer, folder: string): Layer {
  const relative = `${pathFrom(layer.folder, folder)}/`;
  if (relative === "/" || !layer.patterns.ignores(relative)) return layer;
  return {
    ...layer,
    patterns: compilePatterns("")
      .add(layer.patterns)
      .add(`!/${relative.replace(/[\\*?[]/g, "\\$&")}`),
  };
}

/** Patterns in the syntax of .gitignore. As in git, one that is malformed matches nothing. */
export function compilePatterns(text: string): Ignore {
  const empty = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });
  const isWellFormed = (line: string): boolean => {
    try {
      empty().add(line).test("name");
      return true;
    } catch {
      return false;
    }
  };
  return empty().add(text.split(/\r?\n/).filter(isWellFormed));
}
