import { testFindings } from "../../../test/support/rule-cases";

testFindings(["uninitialised-handle"], {
  "in HIP": `void mark() { hipEvent_t start; hipEventRecord(start); } // expect: uninitialised-handle`,
  "created under a condition, and used under none": `void mark(bool timed) {
  cudaEvent_t start;
  if (timed) cudaEventCreate(&start);
  cudaEventRecord(start); // expect: uninitialised-handle
}`,
  "quiet under the same condition": `void mark(bool timed) { cudaEvent_t start; if (timed) cudaEventCreate(&start); work(); if (timed) cudaEventRecord(start); }`,
  "quiet if a function may fill it": `void mark() { cudaEvent_t start; prepare(start); cudaEventRecord(start); }`,
  "quiet if a lambda fills it": `void mark() { cudaEvent_t start; auto make = [&] { cudaEventCreate(&start); }; make(); cudaEventRecord(start); }`,
  "quiet where a round of an earlier loop creates it": `void time(int rounds) {
  cudaEvent_t start;
  for (int round = 0; round < rounds + 1; round++) if (round == 1) cudaEventCreate(&start);
  cudaEventRecord(start);
}`,
});
