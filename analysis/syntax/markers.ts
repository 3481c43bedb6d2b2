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
  /** `__fails(x)` holds of a status that is not zero, and of a comparison that is false. */
  fails: "__fails",
  /** `__expects(x)` is `x`, which a test expects to hold. */
  expects: "__expects",
  /** `__included;` is an `#include` between statements. */
  included: "__included",
} as const;
