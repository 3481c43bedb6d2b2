import { testPythonFindings, testPythonFixes } from "../../../test/support/python";

testPythonFindings({
  "a tuple in the place of its status": `def must(status):
    if status != driver.CUresult.CUDA_SUCCESS:
        raise RuntimeError(status)
def start():
    return driver.cuInit(0)
def work():
    assert driver.cuInit(0)  # expect: wrong-status
    must(driver.cuInit(0))  # expect: wrong-status
    result = start()
    if result not in (driver.CUresult.CUDA_SUCCESS,):  # expect: wrong-status
        print(driver.cuGetErrorName(result))  # expect: wrong-status
`,
  "a tuple that is known for one": `def either(result):
    status = result[0] if isinstance(result, tuple) else result
    assert status == 0
def work():
    result = driver.cuInit(0)
    if result and result[0] or result != (driver.CUresult.CUDA_SUCCESS,):
        either(result)
    result = result[0]
    return result == driver.CUresult.CUDA_SUCCESS
`,
  "a status of another library": `def work():
    (status,) = runtime.cudaDeviceSynchronize()
    print(driver.cuGetErrorName(status))  # expect: wrong-status
`,
});

testPythonFixes({
  "the first element is the status": [
    "def f():\n    return driver.cuInit(0) == 0\n",
    "def f():\n    return driver.cuInit(0)[0] == 0\n",
  ],
  "where the value may be meant, there is none": ["def f():\n    return runtime.cudaGetDeviceCount() > 0\n"],
});
