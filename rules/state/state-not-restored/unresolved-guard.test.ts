import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

function switching(before: string, after: string, mark = ""): string {
  return `
    struct DeclaredDeviceGuard { ~DeclaredDeviceGuard(); };
    struct IdleDeviceGuard { ~IdleDeviceGuard() {} };
    void settles(int device) {
      int previous;
      cudaGetDevice(&previous);
      ${before}
      cudaSetDevice(device); ${mark}
      ${after}
      OR_THROW(cudaDeviceSynchronize());
      cudaSetDevice(previous);
    }`;
}

describe("a guard out of sight beside a restore by hand", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        ["DeviceGuard held;", ""],
        ["const c10::cuda::CUDAGuard held(device);", ""],
        ["ScopedGpu held{device};", ""],
        ["DeclaredDeviceGuard held;", ""],
        ["auto held = lib::makeDeviceGuard();", ""],
        ["auto held = lib::set_device_raii{lib::id{previous}};", ""],
        ["LIB_DEVICE_GUARD(device);", ""],
        ["", "Restorer held(previous);"],
      ],
      "may restore on the other ways out: %s %s",
      (before, after) => switching(before, after),
    ),

    ...casesFor(
      [
        ["std::lock_guard<std::mutex> deviceGuard(mutex);", ""],
        ["ScopedTimer held;", ""],
        ["StreamGuard held(lane);", ""],
        ["IdleDeviceGuard held;", ""],
        ["DeviceInfo held(previous);", ""],
        ["{ DeviceGuard held; }", ""],
        ["", "DeviceGuard held(device);"],
      ],
      "does not where it is another thing, or comes at the wrong time: %s %s",
      (before, after) => switching(before, after, "// expect: state-not-restored"),
    ),
  });
});
