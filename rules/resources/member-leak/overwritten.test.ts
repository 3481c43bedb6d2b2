import { casesFor, testFindings } from "../../../test/support/rule-cases";

function owner(method: string, constructor = "OR_EXIT(cudaStreamCreate(&lane));"): string {
  return `
    struct Queue {
      Queue() { ${constructor} }
      ~Queue() { cudaStreamDestroy(lane); }
      void close() { cudaStreamDestroy(lane); }
      ${method}
      cudaStream_t lane;
    };`;
}

testFindings(["member-leak"], {
  "a move assignment that drops its own handle": owner(`Queue& operator=(Queue&& other) {
    lane = other.lane; // expect: member-leak
    other.lane = nullptr;
    return *this;
  }`),
  "a setter that drops what the constructor made": owner(
    "void setLane(cudaStream_t other) { lane = other; } // expect: member-leak",
  ),
  "quiet for a setter that gives the member its first handle": owner(
    "void setLane(cudaStream_t other) { lane = other; }",
    "",
  ),
  ...casesFor(
    ["cudaStreamDestroy(lane);", "close();", "this->~Queue();", "assert(!lane);", "auto old = lane;"],
    "quiet for a move assignment that starts with %s",
    (first) => owner(`Queue& operator=(Queue&& other) { ${first} lane = other.lane; other.lane = 0; return *this; }`),
  ),
  "a member that two methods fill is reported once": `
    struct Queue {
      void start() { OR_EXIT(cudaStreamCreate(&lane)); } // expect: member-leak
      void restart() { OR_EXIT(cudaStreamCreate(&lane)); }
      cudaStream_t lane;
    };`,
});
