import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

describe("member-leak", () => {
  testFindings(PATH_RULES, {
    "reports the member that a destructor in another file forgets": {
      "lane.h": `class Lane { void open(); ~Lane(); cudaStream_t stream_; cudaEvent_t fence_; };`,
      "open.cu": `
        #include "lane.h"
        void Lane::open() {
          cudaStreamCreate(&stream_);
          cudaEventCreate(&fence_);  // expect: member-leak
        }`,
      "close.cu": `#include "lane.h"\nLane::~Lane() { cudaStreamDestroy(stream_); }`,
    },

    "comes before constructor-leak": `
      struct Table {
        Table() {
          OR_THROW(cudaMalloc(&rows_, 1));  // expect: member-leak
          OR_THROW(cudaMemset(rows_, 0, 1));
        }
        void* rows_;
      };`,

    "does not take making room for a new value as the release of the last": `
      struct Scratch {
        void resize(size_t bytes) { cudaFree(data_); cudaMalloc(&data_, bytes); }  // expect: member-leak
        ~Scratch() {}
        void* data_;
      };`,

    "is quiet when anyone releases it: a method, a subclass, or a user of its getter": `
      struct Manual { void open() { cudaMalloc(&a_, 1); } void shut() { cudaFree(a_); } void* a_; };
      struct Base { void open() { cudaMalloc(&b_, 1); } void* b_; };
      struct Sub : Base { ~Sub() { cudaFree(b_); } };
      struct Lent { void open() { cudaMalloc(&c_, 1); } void* data() { return c_; } void* c_; };
      void finish(Lent& lent) { cudaFree(lent.data()); }
      struct Many { void add() { void* p; cudaMalloc(&p, 1); all_.push_back(p); } ~Many() { for (void* p : all_) cudaFree(p); } std::vector<void*> all_; };`,

    "is quiet when the destructor is out of sight": `struct Far { void open() { cudaMalloc(&data_, 1); } ~Far(); void* data_; };`,

    "reports the field that a C struct's destroy function forgets": {
      "grid.c": `
        typedef struct { float* cells; float* halo; } Grid;
        void grid_init(Grid* grid) {
          cudaMalloc((void**)&grid->cells, 64);
          cudaMalloc((void**)&grid->halo, 8);  // expect: member-leak
        }
        void grid_destroy(Grid* grid) { cudaFree(grid->cells); }`,
    },

    "is quiet about a C struct with no destroy function in sight": `struct Grid { float* cells; }; void grid_init(Grid* grid) { cudaMalloc(&grid->cells, 64); }`,
  });
});

testFindings(
  PATH_RULES,
  casesFor(
    [
      ["cudaFree(cells);", ""],
      ["", "// expect: member-leak"],
    ],
    "reads the destructor in a file that the class's header includes: %s",
    (release, mark) => ({
      "ring.h": `struct Ring { ~Ring(); void grow(); void* cells; };\n#include "ring.inl"`,
      "ring.inl": `
      inline Ring::~Ring() { ${release} }
      inline void Ring::grow() { cudaMalloc(&cells, 8); } ${mark}`,
    }),
  ),
);
