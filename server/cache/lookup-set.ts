/**
 * A result rests on thousands of lookups, so only their hashes are kept, in a Bloom filter. It may claim a lookup that
 * was not made, which costs a check, but never denies one that was.
 */

/** Together they make about one false claim in 15,000. */
const [BITS_PER_LOOKUP, PROBES] = [20, 14];

/** Two independent hashes, from which all the probes are derived. */
export type LookupHash = readonly [first: number, step: number];

export function hashLookup(lookup: string): LookupHash {
  let [first, step] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < lookup.length; at++) {
    const code = lookup.charCodeAt(at);
    first = Math.imul(first ^ code, 0x01000193);
    step = Math.imul((step ^ code) + (step >>> 15), 0x85ebca6b);
  }
  return [(first ^ (first >>> 16)) >>> 0, ((step ^ (step >>> 13)) | 1) >>> 0];
}

function bitOf([first, step]: LookupHash, probe: number, { length }: Buffer): number {
  return ((first + Math.imul(probe, step)) >>> 0) % (length * 8);
}

/** In base64. */
export function encodeLookups(lookups: ReadonlySet<string>): string {
  const bits = Buffer.alloc(Math.ceil((Math.max(lookups.size, 16) * BITS_PER_LOOKUP) / 8));
  for (const lookup of lookups) {
    const hash = hashLookup(lookup);
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(hash, probe, bits);
      bits[bit >>> 3] = (bits[bit >>> 3] ?? 0) | (1 << (bit & 7));
    }
  }
  return bits.toString("base64");
}

export function mayHoldAny(encoded: string, hashes: readonly LookupHash[]): boolean {
  const bits = Buffer.from(encoded, "base64");
  return hashes.some((hash) => {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(hash, probe, bits);
      if (((bits[bit >>> 3] ?? 0) & (1 << (bit & 7))) === 0) return false;
    }
    return true;
  });
}
