import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

describe("state-not-restored", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        ["the device", "int old; cudaGetDevice(&old); cudaSetDevice(1);", "cudaSetDevice(old);"],
        ["the context", "CUcontext old; cuCtxGetCurrent(&old); cuCtxSetCurrent(other);", "cuCtxSetCurrent(old);"],
        ["the context stack", "cuCtxPushCurrent(other);", "cuCtxPopCurrent(nullptr);"],
        ["a capture", "cudaStreamBeginCapture(stream, mode);", "cudaStreamEndCapture(stream, graph);"],
        [
          "the capture mode",
          "auto m = mode; cudaThreadExchangeStreamCaptureMode(&m);",
          "cudaThreadExchangeStreamCaptureMode(&m);",
        ],
        ["an NCCL group", "ncclGroupStart();", "ncclGroupEnd();"],
        [
          "a handle's stream",
          "cudaStream_t old; cublasGetStream(blas, &old); cublasSetStream(blas, stream);",
          "cublasSetStream(blas, old);",
        ],
      ],
      "follows %s",
      (_, change, restore) => `
      void skips() { ${change} OR_THROW(cudaMemset(0, 0, 0)); ${restore} }  // expect: state-not-restored
      void always() { ${change} OR_LOG(cudaMemset(0, 0, 0)); ${restore} }
      void forGood() { ${change} OR_THROW(cudaMemset(0, 0, 0)); remember(old); }`,
    ),

    "sees the restore in and after a function that returns 1 when all went well": `
      int wait() { OR_THROW(cudaDeviceSynchronize()); return 1; }
      void caller() { int old; cudaGetDevice(&old); cudaSetDevice(1); wait(); cudaSetDevice(old); }  // expect: state-not-restored
      int itself() { int old; cudaGetDevice(&old); cudaSetDevice(1); wait(); cudaSetDevice(old); return 1; }  // expect: state-not-restored`,

    "reports an early return, but not a restore that the caller may decline": `
      void early(bool idle) {
        int old;
        cudaGetDevice(&old);
        cudaSetDevice(1);  // expect: state-not-restored
        if (idle) return;
        cudaSetDevice(old);
      }
      void optional(bool restore) { int old; cudaGetDevice(&old); cudaSetDevice(1); if (restore) cudaSetDevice(old); }`,

    "is quiet when the change itself fails, or changes nothing": `
      void visit(int device) {
        int old;
        OR_THROW(cudaGetDevice(&old));
        OR_THROW(cudaSetDevice(device));
        cudaError_t status = cudaDeviceSynchronize();
        if (old != device) OR_THROW(cudaSetDevice(old));
        OR_THROW(status);
      }`,

    "knows that a saved device is not the -1 that it was preset to": `
      cudaError_t visit() {
        int old = -1;
        cudaGetDevice(&old);
        cudaSetDevice(1);
        if (old != -1) cudaSetDevice(old);
        OR_RETURN(cudaDeviceSynchronize());
        return cudaSuccess;
      }`,

    "follows wrappers, and is quiet under a guard": `
      int current() { int device; cudaGetDevice(&device); return device; }
      void select(int device) { if (device != current()) OR_EXIT(cudaSetDevice(device)); }
      struct OnDevice { int old; OnDevice(int device) : old(current()) { select(device); } ~OnDevice() { select(old); } };
      void wrapped() {
        int old = current();
        select(1);  // expect: state-not-restored
        OR_THROW(cudaDeviceSynchronize());
        select(old);
      }
      void guarded() { OnDevice scope(1); OR_THROW(cudaDeviceSynchronize()); }`,

    "learns a setting from the destructor when the function that sets it is in sight": `
      static int volume;
      int set_volume(int next, int* old) { if (old) *old = volume; volume = next; return 0; }
      struct Muted {
        Muted() {
          if (set_volume(0, &old_) != 0) throw Failure();  // expect: state-not-restored
          OR_THROW(cudaDeviceSynchronize());
        }
        ~Muted() { set_volume(old_, nullptr); }
        int old_;
      };`,

    "reports what only a skipped destructor restores, even through an unknown function": `
      struct Pinned {
        Pinned() {
          cudaGetDevice(&old_);
          cudaSetDevice(1);  // expect: state-not-restored
          OR_THROW(cudaDeviceSynchronize());
        }
        ~Pinned() { cudaSetDevice(old_); }
        int old_;
      };
      struct Muted {
        Muted() {
          exchange_volume(0, &old_);  // expect: state-not-restored
          OR_THROW(cudaDeviceSynchronize());
        }
        ~Muted() { exchange_volume(old_, nullptr); }
        int old_;
      };`,

    ...casesFor(
      ["old >= 0", "old > -1", "!(old < 0)", "0 <= old"],
      "knows that a device that was read is not negative: %s",
      (test) => `
      int visit() {
        int old = -1;
        cudaGetDevice(&old);
        cudaSetDevice(1);
        cudaError_t status = cudaMemset(0, 0, 0);
        if (${test}) cudaSetDevice(old);
        if (status != cudaSuccess) return -1;
        return 0;
      }
      int leaves() {
        int old = -1;
        cudaGetDevice(&old);
        cudaSetDevice(1);  // expect: state-not-restored
        if (cudaMemset(0, 0, 0) != cudaSuccess) return -1;
        if (${test}) cudaSetDevice(old);
        return 0;
      }`,
    ),

    "takes a test of what was saved for a choice": `
      void inContext(CUcontext other) {
        CUcontext old;
        cuCtxGetCurrent(&old);
        cuCtxSetCurrent(other);
        cudaError_t status = cudaMemset(0, 0, 0);
        if (old) cuCtxSetCurrent(old);
        OR_THROW(status);
      }
      void onDevice(int device) {
        std::optional<int> old;
        int current;
        cudaGetDevice(&current);
        if (current != device) { old = current; cudaSetDevice(device); }
        cudaError_t status = cudaMemset(0, 0, 0);
        if (old.has_value()) cudaSetDevice(*old);
        OR_THROW(status);
      }`,
  });
});
