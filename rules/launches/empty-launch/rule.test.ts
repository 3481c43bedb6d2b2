import { testFindings } from "../../../test/support/rule-cases";

testFindings(["empty-launch"], {
  "a grid that is rounded up from the elements": `void run(at::Tensor cells) {
  const int threads = 256, n = cells.numel();
  fill<<<(n + threads - 1) / threads, threads>>>(); // expect: empty-launch
}`,
  "quiet after a test for zero": `void run(at::Tensor cells) { if (cells.numel() == 0) return; fill<<<cells.size(0), 32>>>(); }`,
  "quiet where the launch is checked": `void run(at::Tensor cells) { fill<<<cells.size(0), 32>>>(); C10_CUDA_KERNEL_LAUNCH_CHECK(); }`,
  "quiet for a grid of at least one": `void run(at::Tensor cells) { fill<<<cells.numel() / 32 + 1, 32>>>(); }`,
});
