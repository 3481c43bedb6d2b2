import { standardOf } from "../../edit/language-standard";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import type { Exit } from "../exits";

/** A guard is an object with a destructor that calls the host's API, which not every function may hold. */
export function requireRoomForGuard({ project, layout, specifiers }: Body, exits: readonly Exit[]): void {
  if (layout.isC) refuse("C has no destructors");
  if (standardOf(project, layout.path) < 2011) refuse("its C++ has no lambdas");
  if (specifiers.words.has("constexpr")) refuse("a constexpr function cannot hold a guard");
  if (specifiers.words.has("__device__")) refuse("the function also runs on the device");
  // Device code has no exceptions.
  const isHostCode = exits.some(({ kind }) => kind === "exception") || /\.(?:cc|cpp|cxx)$/.test(layout.path);
  if (specifiers.hasUnresolved && !isHostCode) refuse("a macro in its head may make it run on the device");
}
