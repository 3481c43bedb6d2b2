import { testPythonFindings, testPythonFixes } from "../../../test/support/python";

testPythonFindings({
  "uses that raise on None": `def name_of(code):
    return driver.cuGetErrorName(code)[1]
def describe(code):
    _, text = driver.cuGetErrorString(code)
    print(b"failed: " + text)  # expect: null-error-string
def through_a_helper(code):
    return name_of(code).decode()  # expect: null-error-string
`,
  "tested, checked or only printed": `def describe(code):
    status, text = driver.cuGetErrorString(code)
    print(text, f"{text}", text.decode() if text else "")
    print(check(driver.cuGetErrorName(code)).decode(), runtime.cudaGetErrorName(code)[1].decode())
    if status != driver.CUresult.CUDA_SUCCESS:
        return "unknown"
    return text.decode()
`,
});

testPythonFixes({
  "inside an f-string, the fallback has the other quote": [
    'def f(code):\n    return f"{driver.cuGetErrorName(code)[1].decode()}"\n',
    "def f(code):\n    return f\"{(driver.cuGetErrorName(code)[1] or b'unknown error').decode()}\"\n",
  ],
});
