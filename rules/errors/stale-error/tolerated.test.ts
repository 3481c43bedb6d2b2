import { testFindings } from "../../../test/support/rule-cases";

function file(handling: string, mark = "", beforeLaunch = ""): string {
  return `
    void pin(void* rows) {
      cudaError_t status = cudaHostRegister(rows, 8, 0); ${mark}
      if (status == cudaErrorHostMemoryAlreadyRegistered) { ${handling} }
      OR_EXIT(status);
    }
    void blur(float* rows) {
      ${beforeLaunch}
      kernel<<<1, 32>>>(rows);
      OR_EXIT(cudaGetLastError());
    }`;
}

testFindings(["stale-error"], {
  "a tolerated failure that another function's check reads": file("return;", "// expect: stale-error"),
  "quiet where it is cleared": file("cudaGetLastError(); return;"),
  "quiet where it is thrown": file("throw 1;"),
  "quiet where the launcher clears it first": file("return;", "", "(void)cudaGetLastError();"),
});
