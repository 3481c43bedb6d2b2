import { describe } from "vitest";
import { PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

const OWNERS = `
  using Block = std::unique_ptr<void, void (*)(void*)>;
  class Lane {
   public:
    Lane(cudaStream_t lane = nullptr) : lane_(lane) {}
    ~Lane() { if (lane_) cudaStreamDestroy(lane_); }
   private:
    cudaStream_t lane_;
  };
  struct LaneView { LaneView(cudaStream_t lane) : lane(lane) {} cudaStream_t lane; };`;

describe("an owner that the code does not spell", () => {
  testFindings(PATH_RULES, {
    "is made of a braced list": `${OWNERS}
      void assigns() { Block block(nullptr, drop); void* raw; OR_THROW(cudaMalloc(&raw, 8)); block = {raw, drop}; }
      void take(Block block) {}
      void passes() { void* raw; OR_THROW(cudaMalloc(&raw, 8)); take({raw, drop}); }
      void lists() { cudaStream_t raw; OR_THROW(cudaStreamCreate(&raw)); std::vector<Lane> lanes{{raw}}; }
      struct Job { Block input; int size; };
      void nests() { void* raw; OR_THROW(cudaMalloc(&raw, 8)); Job job{{raw, drop}, 8}; }
      Block make() { void* raw; OR_THROW(cudaMalloc(&raw, 8)); return {raw, drop}; }
      void drops() { auto block = make(); }`,

    "is made of a handle": `${OWNERS}
      Lane open() { cudaStream_t raw; OR_THROW(cudaStreamCreate(&raw)); return raw; }
      void opens() { Lane lane = open(); }
      void run(Lane lane) {}
      void passes() { cudaStream_t raw; OR_THROW(cudaStreamCreate(&raw)); run(raw); }
      void pairs() { cudaStream_t raw; OR_THROW(cudaStreamCreate(&raw)); std::pair<int, Lane> slot{1, raw}; }`,

    "is looked for once, where constructors take one another's classes": `
      struct Ping { Ping(const Pong& other) {} ~Ping() {} };
      struct Pong { Pong(const Ping& other) {} ~Pong() {} };
      void take(Ping ping) {}
      void passes(void* other) {
        void* raw;
        OR_THROW(cudaMalloc(&raw, 8)); // expect: leak
        take(other);
      }`,

    "may be of a class that is out of sight": `
      void* make() { void* raw; OR_THROW(cudaMalloc(&raw, 8)); return raw; }
      void declares() { lib::Buffer buffer = make(); }
      void assigns() { lib::Buffer buffer; buffer = make(); }
      template <class T> void deduces() { T block = make(); } // expect: leak`,

    "is none if its class only looks at the handle": `${OWNERS}
      void run(LaneView view) { cudaStreamSynchronize(view.lane); }
      void passes() {
        cudaStream_t raw;
        OR_THROW(cudaStreamCreate(&raw)); // expect: leak
        run(raw);
      }
      void lists() {
        cudaStream_t raw;
        OR_THROW(cudaStreamCreate(&raw)); // expect: leak
        std::vector<cudaStream_t> lanes{raw};
      }`,
  });
});

describe("an overloaded operator", () => {
  testFindings(PATH_RULES, {
    "may keep the handle, unless it prints": `
      void shifts(Queue& queue) { void* block; OR_THROW(cudaMalloc(&block, 8)); queue << block; }
      void adds(Queue& queue) { void* block; OR_THROW(cudaMalloc(&block, 8)); queue += block; }
      void prints(std::ostream& out) {
        void* block;
        OR_THROW(cudaMalloc(&block, 8)); // expect: leak
        out << block;
      }`,
  });
});
