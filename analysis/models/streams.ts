import { catalogName } from "./dialects/spelling";

const STREAM_TYPES = new Set(["cudaStream_t", "CUstream", "hipStream_t"]);

export function isStreamType(name: string): boolean {
  return STREAM_TYPES.has(catalogName(name));
}

export function isBrokenCaptureStatus(name: string): boolean {
  return /^(?:(?:cuda|hip)StreamCaptureStatusInvalidated|CU_STREAM_CAPTURE_STATUS_INVALIDATED)$/.test(name);
}
