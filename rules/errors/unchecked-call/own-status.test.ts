import { casesFor, testFindings } from "../../../test/support/rule-cases";

const HELPERS = `
  cudaError_t zero(void* rows) { return cudaMemset(rows, 0, 8); }
  cudaError_t zeroOrExit(void* rows) { OR_EXIT(cudaMemset(rows, 0, 8)); return cudaSuccess; }
  cudaError_t note(cudaError_t status) { if (status) puts("failed"); return status; }
  cudaError_t freeRows(void* rows) { return cudaFree(rows); }`;

testFindings(["unchecked-call"], {
  "the status of the project's own function": `${HELPERS}
    void run(void* rows) { zero(rows); } // expect: unchecked-call`,
  "quiet in the source of the library whose status it is": `
    ncclResult_t ncclCommDestroy(ncclComm_t comm) { return ncclSuccess; }
    ncclResult_t pin(int core) { return core < 0 ? ncclSystemError : ncclSuccess; }
    void run() { OR_EXIT(cudaSetDevice(0)); pin(1); }`,
  ...casesFor(
    ["OR_EXIT(zero(rows));", "(void)zero(rows);", "zeroOrExit(rows);", "note(zero(rows));", "freeRows(rows);"],
    "quiet for %s",
    (statement) => `${HELPERS}\nvoid run(void* rows) { ${statement} }`,
  ),
});
