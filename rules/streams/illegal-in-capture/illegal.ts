import { isSizedAllocator, type ApiFunction } from "../../../analysis/api/models";

interface Circumstances {
  /** In the relaxed mode, memory may be allocated and released. */
  readonly isStrict: boolean;
  readonly isOnCapturedStream: boolean;
  readonly isGivenNull: boolean;
}

export function spoilsCapture(api: ApiFunction, { isStrict, isOnCapturedStream, isGivenNull }: Circumstances): boolean {
  if (api.waitsFor === "device") return true;
  if (api.action === "wait" || api.action === "query") return isOnCapturedStream;
  if (!isStrict || api.isAsynchronous) return false;
  return isSizedAllocator(api) || (api.releases.some(({ kind }) => kind.space === "device") && !isGivenNull);
}
