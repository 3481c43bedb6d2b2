import type { Node } from "../../../analysis/flow/graph";
import type { SyntaxNode } from "../../../analysis/syntax/parser";
import type { Move } from "../../../analysis/walk/function-facts";
import type { State } from "../../../analysis/walk/state";
import type { Rewrite } from "../rewrite";
import type { Statement } from "../statements";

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
  /** Nothing has failed, so a failure of the payment itself is worth a check. */
  readonly isChecked?: boolean;
}

export interface Payment {
  readonly lines: readonly string[];
  /** It tells by null that there is nothing to release, and nothing has made it null yet. */
  readonly needsInitializer: boolean;
}

/** What a function has to undo before it leaves: a resource to release, or a state to restore. */
export interface Debt {
  /** The first call that incurs it. */
  readonly node: Node;
  /** For a title: "release `buffer`". */
  readonly verb: "release" | "restore" | "end";
  readonly object: string;
  readonly isSafe: boolean;
  /** False where a return leaves it to the destructor. */
  readonly isDueOnReturn: boolean;
  /** The block outside which it can no longer be paid. */
  readonly scope: SyntaxNode;
  readonly moves: readonly Move[];
  /** The nodes that overwrite its handle while it is owed. */
  readonly overwrites: readonly Node[];
  isOwed(state: State): boolean;
  /** Whether the move's node uses it or pays it, so that it must not be paid earlier. */
  isUsedBy(move: Move): boolean;
  /** Whether any path from the node, walked or not, leads to code that pays it. */
  mayBePaidAfter(node: Node): boolean;
  /** Whether it has to be paid before this node releases something else. */
  dependsOn(release: Node): boolean;
  /** Refuses unless one piece of code is right on every path that leads there. */
  payment(demand: Demand): Payment;
  /** `first` is the earliest statement whose payment needs the initializer. */
  initialize(rewrite: Rewrite, first: Statement): void;
}
