import { createReadStream } from "node:fs";
import { GPU_CALL_TEXT } from "../../analysis/models/dialects/spelling";
import { usesCudaBindings } from "../protocol";
import { toDiskPath } from "./names";
import { tryStat } from "./paths";

const LAUNCH = /<<<[^<;]{1,500}>>>\s*\(/;
/** A call that the end of one chunk cuts is found whole with the next. */
const OVERLAP = 1000;

export function mentionsGpu(text: string): boolean {
  return [GPU_CALL_TEXT, LAUNCH].some((pattern) => pattern.test(text)) || usesCudaBindings(text);
}

/** For a file of any size and encoding. One that may not be read may well mention them. */
export async function mayMentionGpu(path: string): Promise<boolean> {
  if (!tryStat(path)?.isFile()) return false;
  let text = "";
  try {
    for await (const chunk of createReadStream(toDiskPath(path), "latin1")) {
      // Without its zero bytes, UTF-16 spells these names as ASCII does.
      text = text.slice(-OVERLAP) + (chunk as string).replaceAll("\0", "");
      if (mentionsGpu(text)) return true;
    }
    return false;
  } catch {
    return true;
  }
}
