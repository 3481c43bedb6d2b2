/** From a spelling to the catalog's name, and back. */
import { LIBRARIES } from "../libraries";
import type { Dialect } from "./dialect";
import { LOADED_POINTERS } from "./loaded-pointers";
import { VERSIONS } from "./versions";

/** Outermost first. */
const DIALECTS: readonly Dialect[] = [LOADED_POINTERS, VERSIONS];

/** The name that the catalog has its rows under. */
export function catalogName(spelling: string): string {
  return DIALECTS.reduce((name, dialect) => dialect.read(name) ?? name, spelling);
}

/** The library's own symbol that a call of this spelling reaches, which messages name. */
export function symbolName(spelling: string): string {
  return LOADED_POINTERS.read(spelling) ?? spelling;
}

/** The catalog's `name` as code that spells another call `like` would spell it. */
export function spellLike(name: string, like: string, [outer, ...inner] = DIALECTS): string {
  if (!outer) return name;
  const plain = outer.read(like);
  const spelled = spellLike(name, plain ?? like, inner);
  return plain === undefined ? spelled : outer.write(spelled, like);
}

function anyPrefixOf(rows: readonly { readonly prefix?: string }[]): string {
  return `(?:${rows.flatMap(({ prefix }) => prefix ?? []).join("|")})`;
}

/** Finds a call of a GPU library, or of a wrapper that is named after one, in the text of a file. */
export const GPU_CALL_TEXT = new RegExp(String.raw`\b${anyPrefixOf(DIALECTS)}?${anyPrefixOf(LIBRARIES)}\w*\s*\(`);
