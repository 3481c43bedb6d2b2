"""usage: on_gpu.py FILE…   Runs examples/free_memory.py, or its fixed form, on a real GPU and prints what it keeps."""

import runpy
import sys
import threading

from cuda.bindings import driver

MIB = 1 << 20
CALLS = 3


def measure(path: str) -> None:
    example = runpy.run_path(path)
    check = example["check"]
    check(driver.cuInit(0))
    device = check(driver.cuDeviceGet(0))
    own = check(driver.cuDevicePrimaryCtxRetain(device))
    check(driver.cuCtxSetCurrent(own))

    def in_a_thread_with_no_context() -> None:
        thread = threading.Thread(target=example["free_memory"])
        thread.start()
        thread.join()

    def with_a_failing_copy() -> None:
        try:
            example["upload"](bytes(260 * MIB), 256 * MIB)
        except RuntimeError:
            return
        raise SystemExit("the copy was meant to fail")

    try:
        for attempt in (in_a_thread_with_no_context, with_a_failing_copy, example["free_memory"]):
            before, _ = check(driver.cuMemGetInfo())
            for _ in range(CALLS):
                attempt()
            after, _ = check(driver.cuMemGetInfo())
            print(f"{path}: {CALLS} calls, {attempt.__name__}: {(before - after) // MIB} MiB kept")
        print(f"{path}: the borrowed context is alive: {int(check(driver.cuCtxGetCurrent())) == int(own)}")
    finally:
        driver.cuDevicePrimaryCtxRelease(device)


for argument in sys.argv[1:]:
    measure(argument)
