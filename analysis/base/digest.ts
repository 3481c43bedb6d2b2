import { createHash } from "node:crypto";

/** For telling texts apart, where nobody gains by a collision. */
export function digestOf(text: string): string {
  return createHash("sha1").update(text).digest("hex");
}
