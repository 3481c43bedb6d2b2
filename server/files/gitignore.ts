import { readFileSync } from "node:fs";
import { posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { tryStat } from "./paths";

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
    return this.adding(folder, ".gitignore");
  }

  ignores(path: string, kind: "file" | "folder"): boolean {
    for (const { folder, patterns } of this.layers) {
      const relative = path.slice(folder.length).replace(/^\//, "");
      const { ignored, unignored } = patterns.test(kind === "folder" ? `${relative}/` : relative);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private adding(folder: string, name: string): IgnoreRules {
    const path = posix.join(folder, name);
    if (!tryStat(path)?.isFile()) return this;
    try {
      const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(path, "utf8"));
      return new IgnoreRules([{ folder, patterns }, ...this.layers]);
    } catch {
      // As in git, an unreadable ignore file ignores nothing.
      return this;
    }
  }
}
