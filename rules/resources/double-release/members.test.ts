import { testFindings } from "../../../test/support/rule-cases";

function grower(body: string, destructor = "cudaFree(rows);"): string {
  return `
    struct Table {
      ~Table() { ${destructor} }
      void grow(int count) {
        ${body}
      }
      void* rows = nullptr;
      bool isFilled = false;
    };`;
}

const LARGER = "void* larger; OR_THROW(cudaMalloc(&larger, count)); rows = larger;";

const PART = `
  struct Part { ~Part() { cudaStreamDestroy(lane); } cudaStream_t lane; };`;

testFindings(["double-release"], {
  "a member that a failed reallocation leaves dangling": grower(`cudaFree(rows); // expect: double-release\n${LARGER}`),
  "quiet where it is cleared first": grower(`cudaFree(rows); rows = nullptr; ${LARGER}`),
  "quiet where the new block comes first": grower(
    "void* larger; OR_THROW(cudaMalloc(&larger, count)); cudaFree(rows); rows = larger;",
  ),
  "quiet where a failure ends the process": grower(`cudaFree(rows); ${LARGER.replace("OR_THROW", "OR_EXIT")}`),
  "quiet where a flag tells the destructor": grower(
    `cudaFree(rows); isFilled = false; ${LARGER} isFilled = true;`,
    "if (isFilled) cudaFree(rows);",
  ),
  "a method that releases what the destructor then does": `
    struct Queue { ~Queue() { cudaStreamDestroy(lane); } void stop() { cudaStreamDestroy(lane); } cudaStream_t lane; };
    void end(Queue* queue) {
      queue->stop(); // expect: double-release
      delete queue;
    }`,
  "quiet where that method clears the member": `
    struct Queue { ~Queue() { if (lane) cudaStreamDestroy(lane); } void stop() { cudaStreamDestroy(lane); lane = 0; } cudaStream_t lane; };
    void end(Queue* queue) { queue->stop(); delete queue; }`,
  "a reset in a destructor, before a member that owns a stream": `${PART}
    struct Whole {
      ~Whole() { cudaDeviceReset(); } // expect: double-release
      std::vector<std::unique_ptr<Part>> parts;
    };`,
  "quiet where the destructor ends that member first": `${PART}
    struct Whole {
      ~Whole() { parts.clear(); cudaDeviceReset(); }
      std::vector<std::unique_ptr<Part>> parts;
    };`,
  "quiet for a member that only points to an owner": `${PART}
    struct Whole { ~Whole() { cudaDeviceReset(); } Part* part; };`,
});
