/** How code comes by a stream, and the ways to name the default one. */
import { hasWord } from "./words";

const STREAM_TYPES = /^(?:(?:cuda|hip)Stream_t|CUstream|(?:CUDA|HIP)Stream|cuda_stream_view|stream_ref)$/;

/** The libraries' handles, and the views of PyTorch, RMM and libcu++, which convert to them or hold one. */
export function namesStream(type: string): boolean {
  // A portability layer keeps the type's name, after a prefix of its own.
  return /^[a-z]+Stream_t$/.test(type) || STREAM_TYPES.test(type);
}

/** It must be unwrapped before a launch takes it. */
export function isStreamView(type: string): boolean {
  return /^(?:cuda_stream_view|stream_ref)$/.test(type);
}

export function givesCurrentStream(name: string): boolean {
  return /^getCurrent(?:CUDA|HIP)Stream/.test(name);
}

/** The first is a flag for a stream's creation, but it is zero, and so gets passed as a stream. */
export function isDefaultStreamName(name: string): boolean {
  return /^(?:cuda|hip)StreamDefault$/.test(name);
}

/** A policy of Thrust that runs on the default stream, as its tokens joined. */
export function isDefaultStreamPolicy(text: string): boolean {
  return /^thrust::(?:device|(?:cuda|hip)::par(?:_nosync)?(?:\.on\((?:0|nullptr|NULL)\))?)$/.test(text);
}

/** An algorithm of CUB: its first argument is null in a query of the size, and its stream has a default. */
export function isDeviceWideAlgorithm(text: string): boolean {
  return /^(?:::)?(?:hip)?cub::Device\w+::\w+$/.test(text);
}

export const hasStreamWord = hasWord("*stream streams");
export const isWaitName = hasWord(
  "*sync *synch *synchroni?e* wait* *wait barrier finish flush join fence poll query until",
);
export const isCaptureName = hasWord("*captur*");
export const isStrictMode = hasWord("mode-global mode-thread-local");

/** An algorithm of Thrust, or a method that brings a tensor's data to the host. `callee` is its tokens joined. */
export function waitsForResult(callee: string): boolean {
  return (
    /^(?:::)?thrust::[a-z_]+$|(?:\.|->)(?:template)?(?:item|cpu)(?:<.*>)?$/.test(callee) && !callee.includes("::make_")
  );
}

/** A reduction of BLAS, which waits if its result goes to the host. */
export function givesScalar(name: string): boolean {
  return /^(?:cu|hip|roc)blas\w*(?:amax|amin|asum|dot|nrm2)/i.test(name);
}

export function isOneStreamName(name: string): boolean {
  return /^(?:\w+_|cu)?stream$|[a-z]Stream$/.test(name);
}

export const isPerThreadStream = hasWord("stream-per-thread");

/** Such a stream is ordered with the default one. `flags` is the text of the creation's second argument, if it has one. */
export function makesBlockingStream(creation: string, flags: string): boolean {
  return /StreamCreate/.test(creation) && (/^(?:0|CU_STREAM_DEFAULT|)$/.test(flags) || isDefaultStreamName(flags));
}

/** The methods of CUTLASS's operators. `setUp` takes the arguments, a workspace and a stream, and `run` a stream. */
export const DEVICE_OPERATOR = { test: "can_implement", setUp: "initialize", run: "run" } as const;

/** A file that has a stream can ignore it, though it calls only Thrust, CUB or its own project. */
export const STREAM_TYPE_TEXT = /\b(?:(?:cuda|hip)Stream_t|CUstream|cuda_stream_view|stream_ref)\b/;
