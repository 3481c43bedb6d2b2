/**
 * A result rests on hundreds of lookups, so only their hashes are kept. Two lookups that share one cost a needless check,
 * and never a stale result.
 */

/** FNV-1a. */
export function hashLookup(lookup: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < lookup.length; at++) hash = Math.imul(hash ^ lookup.charCodeAt(at), 0x01000193);
  return hash;
}

const HASH_BYTES = 4;

/** In base64. */
export function encodeLookups(lookups: ReadonlySet<string>): string {
  const bytes = Buffer.allocUnsafe(lookups.size * HASH_BYTES);
  let at = 0;
  for (const lookup of lookups) at = bytes.writeInt32LE(hashLookup(lookup), at);
  return bytes.toString("base64");
}

export function mayHoldAny(encoded: string, hashes: ReadonlySet<number>): boolean {
  const bytes = Buffer.from(encoded, "base64");
  for (let at = 0; at < bytes.length; at += HASH_BYTES) if (hashes.has(bytes.readInt32LE(at))) return true;
  return false;
}
