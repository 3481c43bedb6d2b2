import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["copyable-owner"], {
  "an implicit copy": `
    struct Mark { ~Mark() { cudaEventDestroy(event); } cudaEvent_t event; std::string name; }; // expect: copyable-owner`,
  "quiet if it can only be moved": `
    struct Mark { Mark(Mark&& other); ~Mark() { cudaEventDestroy(event); } cudaEvent_t event; };`,
  "quiet if a member cannot be copied": `
    struct Mark { ~Mark() { cudaEventDestroy(event); } cudaEvent_t event; std::mutex guard; };`,
  "quiet if a macro may forbid it": `
    struct Mark { NO_COPIES(Mark); ~Mark() { cudaEventDestroy(event); } cudaEvent_t event; };`,
});

testFixes({
  "keeps the default constructor": [
    `struct Mark {
  // Ends it.
  ~Mark() { cudaEventDestroy(event); }
  cudaEvent_t event;
};`,
    `struct Mark {
  Mark() = default;
  Mark(const Mark&) = delete;
  Mark& operator=(const Mark&) = delete;
  // Ends it.
  ~Mark() { cudaEventDestroy(event); }
  cudaEvent_t event;
};`,
  ],
});
