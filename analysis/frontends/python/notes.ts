/** What lowering saw in a Python function that its graph does not show. */
import type { Cfg, Node, Place, Value } from "../../ir/cfg";
import type { BoundFunction } from "../../models/python/bindings";
import type { Library } from "../../models/types";
import type { SyntaxNode } from "../../syntax/parser";
import type { PythonClass, PythonFunction } from "./definitions";
import type { Origin, Shape } from "./shapes";

/** A result tuple where its status was meant. */
export interface TupleMisuse {
  /** `passed`: given to the helper or function `to`, which takes a status. `counted`: used as a number, where it holds one beside the status. */
  readonly how: "compared" | "tested" | "converted" | "counted" | "passed";
  readonly tuple: SyntaxNode;
  readonly test: SyntaxNode;
  readonly origin: Origin;
  readonly to?: string;
}

/** A value whose truth decides something, or that is compared with zero or `None`. */
export interface NullTest {
  /** `integer` is the test that works for a handle: `int(handle) == 0`. */
  readonly how: "truth" | "zero" | "none" | "integer";
  readonly operand: SyntaxNode;
  readonly shape: Shape | undefined;
  readonly value: Value;
  /** Its truth is not all that the code takes from it, as in `a = handle or other`. */
  readonly isKept?: boolean;
}

export interface Notes {
  readonly definition: PythonFunction;
  readonly misuses: TupleMisuse[];
  readonly nullTests: NullTest[];
  /** Statuses that are given to another library's lookup. */
  readonly foreignStatuses: {
    readonly call: SyntaxNode;
    readonly name: string;
    readonly wanted: Library;
    readonly given: Library;
  }[];
  /** The calls that raise if their argument is `None`, with that argument. */
  readonly textUses: Map<Node, SyntaxNode>;
  /** The nodes that come from the body of a check helper. */
  readonly inlined: Set<Node>;
  /** How the function's text spells the callee of each call of the bindings. */
  readonly callees: Map<Node, SyntaxNode>;
  /** What each call of the bindings calls. */
  readonly bound: Map<Node, BoundFunction>;
  /** What it assigns to attributes and globals. */
  readonly stores: { readonly place: Place; readonly shape: Shape | undefined }[];
  /** The elements whose position the text tells, but of which the executor is not told, as a list may change. */
  readonly positions: Map<Place, number>;
  /** The attributes that are reached through a class, not through an object of it. */
  readonly classAttributes: Map<Place, PythonClass>;
  /** What it returns, at each `return`. */
  readonly results: (Shape | undefined)[];
}

export interface PythonCfg extends Cfg {
  readonly notes: Notes;
}

export function isPythonCfg(cfg: Cfg): cfg is PythonCfg {
  return "notes" in cfg;
}
