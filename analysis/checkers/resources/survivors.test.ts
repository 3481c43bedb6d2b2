import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

testFindings(PATH_RULES, {
  "the fields of an object that is handed over after another store": `
    struct Lane { cudaStream_t stream; void* ring; };
    struct Link { void* lane; void** tail; void* head; };
    void attach(struct Link* link) {
      struct Lane* lane = (struct Lane*)malloc(sizeof(struct Lane));
      OR_EXIT(cudaMalloc(&lane->ring, 8));
      OR_EXIT(cudaStreamCreate(&lane->stream));
      link->tail = &link->head;
      link->lane = lane;
    }`,
  "a registration of a member's own memory, which an unresolved call then borrows": `
    struct Doorbell {
      int open() {
        page = malloc(4096);
        OR_EXIT(cudaHostRegister(page, 4096, 0));
        announce(page, 4096);
        if (!isReady()) { close(); return -1; }
        return 0;
      }
      void close() { cudaHostUnregister(page); free(page); }
      void* page;
    };`,
});

testFindings(
  PATH_RULES,
  casesFor(
    [
      "std::unique_ptr<void, decltype(&cudaFree)> owner(block, cudaFree);",
      "std::shared_ptr<void> owner{block, cudaFree};",
      "std::unique_ptr<void, Free> owner; owner.reset(block);",
    ],
    "an owner that a loop declares releases in each round: %s",
    (owner) => `
      struct Free { void operator()(void* block) const { cudaFree(block); } };
      void run(int rounds) {
        for (int round = 0; round < rounds; round++) {
          void* block;
          OR_THROW(cudaMalloc(&block, 8));
          ${owner}
          OR_THROW(cudaMemset(block, 0, 8));
        }
      }`,
  ),
);

testFindings(PATH_RULES, {
  "a variable that a loop's test declares is a new one in each round": `
    void* next() { void* block; return cudaMalloc(&block, 8) ? nullptr : block; }
    void frees() { while (void* block = next()) cudaFree(block); }
    void owns() { while (std::shared_ptr<void> owner{next(), cudaFree}) OR_THROW(cudaMemset(owner.get(), 0, 8)); }
    void forgets() { while (void* block = next()) cudaMemset(block, 0, 8); } // expect: leak-on-error`,
});
