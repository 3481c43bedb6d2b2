import { CHECK_MARKERS } from "../models/frameworks";

/** Names that stand in for what was rewritten, so that lowering still knows of it. */
export const MARKERS = {
  /** `kernel<<<grid, block>>>(x)` becomes `kernel(__launch(grid, block), x)`. */
  launch: "__launch",
  /** `__initialize.member(…)` is a constructor's initializer. */
  initialize: "__initialize",
  /** `if (__conditional(…))` is an `#if`, whose braces open no scope. */
  conditional: "__conditional",
  /** The prefix of a name that an `#if` tests. */
  setting: "__setting_",
  /** `__throw(x)` is a `throw` inside an expression. */
  throw: "__throw",
  ...CHECK_MARKERS,
  /** `__included;` is an `#include` between statements. */
  included: "__included",
} as const;
