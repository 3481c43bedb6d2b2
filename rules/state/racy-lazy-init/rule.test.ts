import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["racy-lazy-init"], {
  "a global handle": `
    cudaStream_t side;
    cudaStream_t get() { if (!side) OR_EXIT(cudaStreamCreate(&side)); return side; } // expect: racy-lazy-init`,
  "behind a flag and an early return": `
    bool ready; float* table;
    void prepare() {
      if (ready) return;
      OR_EXIT(cudaMalloc(&table, 8)); // expect: racy-lazy-init
      ready = true;
    }`,
  "a field that two threads reach": `
    void bind(Shared* shared) { if (shared->lane == NULL) cudaStreamCreate(&shared->lane); } // expect: racy-lazy-init
    void* send(void* shared) { bind((Shared*)shared); return 0; }
    void* receive(void* shared) { bind((Shared*)shared); return 0; }
    void start(Shared* shared) { pthread_create(&a, 0, send, shared); pthread_create(&b, 0, receive, shared); }`,
  "quiet if the caller locks": `
    cudaStream_t side;
    static void make() { if (!side) OR_EXIT(cudaStreamCreate(&side)); }
    void get() { std::lock_guard<std::mutex> hold(guard); make(); }`,
  "quiet for a thread's own variable": `
    thread_local cudaStream_t side;
    void get() { if (!side) OR_EXIT(cudaStreamCreate(&side)); }`,
  "quiet for a function-local static": `
    void get() { static cudaStream_t side; if (!side) OR_EXIT(cudaStreamCreate(&side)); }`,
  "quiet in a program with one thread": `
    cudaStream_t side;
    void get() { if (!side) OR_EXIT(cudaStreamCreate(&side)); }
    int main() { get(); }`,
  "quiet for a member": `
    struct Lane { void get() { if (!side) OR_EXIT(cudaStreamCreate(&side)); } cudaStream_t side; };`,
});

testFixes({
  "calls once": [
    `#include <vector>
#include "checks.h"
cudaStream_t side;
void prepare() {
  if (side == nullptr) {
    OR_EXIT(cudaStreamCreate(&side));
  }
}`,
    `#include <mutex>
#include <vector>
#include "checks.h"
cudaStream_t side;
void prepare() {
  static std::once_flag side_once;
  std::call_once(side_once, [&] {
    OR_EXIT(cudaStreamCreate(&side));
  });
}`,
  ],
  "declines if the check returns": [
    `#include "checks.h"
cudaStream_t side;
cudaError_t prepare() { if (!side) { OR_RETURN(cudaStreamCreate(&side)); } return cudaSuccess; }`,
  ],
  "declines if it can be emptied again": [
    `#include "checks.h"
cudaStream_t side;
void prepare() { if (!side) { OR_EXIT(cudaStreamCreate(&side)); } }
void finish() { cudaStreamDestroy(side); side = nullptr; }`,
  ],
});
