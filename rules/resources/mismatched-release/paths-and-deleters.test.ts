import { testFindings } from "../../../test/support/rule-cases";

const DELETER = "struct Unpin { void operator()(float* rows) const { cudaFreeHost(rows); } };";

testFindings(["mismatched-release"], {
  "a deleter that does not fit": `${DELETER}
    void stage() {
      float* rows;
      OR_EXIT(cudaMalloc(&rows, 8));
      std::unique_ptr<float, Unpin> owner(rows); // expect: mismatched-release
    }`,
  "quiet for a deleter that fits": `${DELETER}
    void stage() {
      float* rows;
      OR_EXIT(cudaMallocHost(&rows, 8));
      std::unique_ptr<float, Unpin> owner(rows);
    }`,
  "one release for two kinds of memory": `
    void stage(bool isPinned) {
      float* rows;
      if (isPinned) OR_EXIT(cudaMallocHost(&rows, 8));
      else OR_EXIT(cudaMalloc(&rows, 8));
      cudaFreeHost(rows); // expect: mismatched-release
    }`,
  "quiet where the release is chosen by a test that cannot be matched": `
    void stage(int kind) {
      float* rows;
      if (wantsPinned(kind)) OR_EXIT(cudaMallocHost(&rows, 8));
      else OR_EXIT(cudaMalloc(&rows, 8));
      if (isOnHost(kind)) cudaFreeHost(rows);
      else cudaFree(rows);
    }`,
});
