/** The names of two wrappers that belong together, as `create_stream` and `destroy_stream` do. */
import { wordsOf } from "../words";

const VERBS: readonly (readonly [acquires: RegExp, releases: RegExp])[] = [
  [/^(?:m?alloc|allocate)$/, /^(?:free|dealloc|deallocate)$/],
  [/^(?:create|make|new)$/, /^(?:destroy|free)$/],
  [/^(?:retain|acquire)$/, /^release$/],
  [/^open$/, /^close$/],
  [/^load$/, /^unload$/],
  [/^register$/, /^unregister$/],
  [/^map$/, /^unmap$/],
];

/** The rest of the name; undefined if it has no such verb. */
function without(verb: RegExp, name: string): string | undefined {
  const words = wordsOf(name).filter((word) => !/^(?:cuda|cu|hip)$/.test(word));
  const at = words.findIndex((word) => verb.test(word));
  return at < 0 ? undefined : words.toSpliced(at, 1).join(" ");
}

/** They differ only in their verbs, and in naming the platform. */
export function isReleaseOf(release: string, acquire: string): boolean {
  return VERBS.some(([acquires, releases]) => {
    const rest = without(acquires, acquire);
    return rest !== undefined && rest === without(releases, release);
  });
}
