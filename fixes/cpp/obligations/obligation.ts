import type { Move } from "../../../analysis/api/database";
import type { Node } from "../../../analysis/api/ir";
import type { SyntaxNode } from "../../../analysis/api/syntax";
import type { Statement } from "../../edit/statements";
import type { Obligation as AnyObligation } from "../../obligations/obligation";
import type { Rewrite } from "../rewrite";

/** A place between statements. */
export interface Position {
  readonly statement: Statement;
  readonly side: "before" | "after";
}

export function nodeAt({ statement, side }: Position): Node {
  return side === "before" ? statement.entry : statement.exit;
}

export interface Demand {
  /** Where the code goes, which decides what it can name. */
  readonly position: Position;
  /** It runs as control reaches, or an exception leaves, one of these. */
  readonly nodes: readonly Node[];
  /** The function goes on, so nothing stale may stay behind. */
  readonly carriesOn?: boolean;
  /** Nothing has failed, so a failure of the discharge itself is worth a check. */
  readonly isChecked?: boolean;
}

export interface Discharge {
  readonly lines: readonly string[];
  /** It tells by null that there is nothing to release, and nothing has made it null yet. */
  readonly needsInitializer: boolean;
}

/** An obligation, and how C and C++ discharge it. */
export interface Obligation extends AnyObligation {
  /** The first call that incurs it. */
  readonly node: Node;
  /** For a title: "release `buffer`". */
  readonly verb: "release" | "restore" | "end";
  readonly object: string;
  /** False where a return leaves it to the destructor. */
  readonly isDueOnReturn: boolean;
  /** The block outside which it can no longer be discharged. */
  readonly scope: SyntaxNode;
  /** The nodes that overwrite its handle while it is owed. */
  readonly overwrites: readonly Node[];
  /** Whether the move's node uses it or discharges it, so that it must not be discharged earlier. */
  isUsedBy(move: Move): boolean;
  /** Whether any path from the node, executed or not, leads to code that discharges it. */
  mayBeDischargedAfter(node: Node): boolean;
  /** Whether it has to be discharged before this node releases something else. */
  dependsOn(release: Node): boolean;
  /** Refuses unless one piece of code is right on every path that leads there. */
  discharge(demand: Demand): Discharge;
  /** `first` is the earliest statement whose discharge needs the initializer. */
  initialize(rewrite: Rewrite, first: Statement): void;
}
