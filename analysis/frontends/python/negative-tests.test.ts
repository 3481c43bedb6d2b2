import { testPythonFindings } from "../../../test/support/python";

testPythonFindings({
  "a test that expects the acquisition to raise": `
def test_refuses(case):
    with pytest.raises(RuntimeError):
        check(driver.cuMemAlloc(-1))
    with case.assertRaises(RuntimeError):
        buffer = check(driver.cuMemAlloc(8))  # expect: leak
        check(driver.cuMemsetD8(buffer, 0, -1))
`,
  "a test that asserts a failure": `
def test_any():
    status, buffer = driver.cuMemAlloc(-1)
    assert status != driver.CUresult.CUDA_SUCCESS

class Cases(unittest.TestCase):
    def test_named(self):
        status, buffer = driver.cuMemAlloc(-1)
        self.assertEqual(status, driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY)

def test_success():
    status, buffer = driver.cuMemAlloc(8)  # expect: leak
    assert status == driver.CUresult.CUDA_SUCCESS
`,
  "a dictionary that is merged into the caller's": `
def register(buffers):
    buffers |= {"input": check(driver.cuMemAlloc(8))}
`,
});
