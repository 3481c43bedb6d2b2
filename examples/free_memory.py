"""Asks how much device memory is free, also where the caller has no context."""

from cuda.bindings import driver


def check(result):
    status, *outputs = result
    if status != driver.CUresult.CUDA_SUCCESS:
        raise RuntimeError(status.name)
    return outputs[0] if len(outputs) == 1 else outputs


def free_memory():
    check(driver.cuInit(0))
    context = check(driver.cuCtxGetCurrent())
    if int(context) == 0:
        device = check(driver.cuDeviceGet(0))
        context = check(driver.cuCtxCreate(None, 0, device))
    free, _total = check(driver.cuMemGetInfo())
    return free


def upload(data, size):
    buffer = check(driver.cuMemAlloc(size))
    check(driver.cuMemcpyHtoD(buffer, data, len(data)))
    return buffer
