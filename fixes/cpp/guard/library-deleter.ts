/** The library's release as a deleter, as in `std::unique_ptr<void, decltype(&cudaFree)>`. */
import { isCudaName, listedFunction } from "../../../analysis/api/models";
import type { Body } from "../body";
import type { ReleaseCall } from "../obligations/release-call";

/** The project gives the name a meaning of its own in some build: a portability layer, an overload, a loaded pointer. */
export function isOwnName({ project: { files, symbols }, layout, cfg, locals }: Body, name: string): boolean {
  const alias = new RegExp(`\\busing ${name}\\b|\\btypedef\\b[^;]*\\b${name}\\s*;`);
  const { macro, function: functions } = files.index.definers.get(name);
  return (
    [...files.included.get(layout.path)].some(
      (path) => files.spells(path, name) && alias.test(files.text.get(path) ?? ""),
    ) ||
    macro.length + functions.length > 0 ||
    symbols.global(name, layout.path) !== undefined ||
    [...cfg.parameters, ...locals].some((variable) => variable.name === name)
  );
}

/** The function's name. Undefined if its address may be ambiguous, or if dropping its status takes a cast. */
export function libraryDeleter(body: Body, release: ReleaseCall): string | undefined {
  const { name = "", arity = 1 } = release.row ?? {};
  const library = listedFunction(name)?.library;
  // The C library has overloads for the device, and Thrust has templates.
  const isOfGpu = library?.status !== undefined && !library.isHost && !library.namespace && isCudaName(name);
  const isAsListed = arity === 1 && release.of("") === `${name}()` && release.discard === "";
  return isOfGpu && isAsListed && !library.status?.isNodiscard && !isOwnName(body, name) ? name : undefined;
}
