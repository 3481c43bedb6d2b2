import { describe } from "vitest";
import { PATH_RULES, testFindings } from "../../../test/support/rule-cases";

describe("constructor-leak", () => {
  testFindings(PATH_RULES, {
    "reports each member but the last, with the class in a header": {
      "timer.h": `namespace gpu { class Timer { public: Timer(); ~Timer(); private: cudaEvent_t begin_, end_; }; }`,
      "timer.cu": `
        #include "checks.h"
        #include "timer.h"
        using namespace gpu;
        Timer::Timer() {
          OR_THROW(cudaEventCreate(&begin_));  // expect: constructor-leak
          OR_THROW(cudaEventCreate(&this->end_));
        }
        Timer::~Timer() { cudaEventDestroy(begin_); cudaEventDestroy(end_); }`,
    },

    "follows initializers, a method that the constructor calls, and a pimpl": `
      void* allocate() { void* p; OR_THROW(cudaMalloc(&p, 1)); return p; }
      struct Pair {
        Pair() : left_(allocate()),  // expect: constructor-leak
                 right_{allocate()} {}
        ~Pair() { cudaFree(left_); cudaFree(right_); }
        void *left_, *right_;
      };
      struct Late {
        Late() {
          start();  // expect: constructor-leak
          OR_THROW(cudaDeviceSynchronize());
        }
        void start() { OR_THROW(cudaStreamCreate(&stream_)); }
        ~Late() { cudaStreamDestroy(stream_); }
        cudaStream_t stream_;
      };
      struct Hidden {
        struct Ring { void* head; };
        struct Impl { Ring ring; };
        Hidden() : impl_(std::make_unique<Impl>()) {
          OR_THROW(cudaMalloc(&impl_->ring.head, 1));  // expect: constructor-leak
          OR_THROW(cudaDeviceSynchronize());
        }
        ~Hidden() { cudaFree(impl_->ring.head); }
        std::unique_ptr<Impl> impl_;
      };`,

    "is quiet where a destructor does run: a member's, a base's, or after delegation": `
      struct Block { void* data = nullptr; ~Block() { cudaFree(data); } };
      struct Member { Block block; Member() { OR_THROW(cudaMalloc(&block.data, 1)); OR_THROW(cudaDeviceSynchronize()); } };
      struct Derived : Block { Derived() { OR_THROW(cudaMalloc(&data, 1)); OR_THROW(cudaDeviceSynchronize()); } };
      struct Delegating {
        Delegating() = default;
        Delegating(int) : Delegating() { OR_THROW(cudaMalloc(&data, 1)); OR_THROW(cudaDeviceSynchronize()); }
        ~Delegating() { cudaFree(data); }
        void* data = nullptr;
      };`,

    "is quiet when the constructor undoes its work": `
      struct Careful {
        Careful() {
          try { OR_THROW(cudaMalloc(&a_, 1)); OR_THROW(cudaMalloc(&b_, 1)); } catch (...) { clear(); throw; }
        }
        ~Careful() { clear(); }
        void clear() { if (a_) cudaFree(a_); if (b_) cudaFree(b_); }
        void *a_ = nullptr, *b_ = nullptr;
      };`,

    "quiet where a scope guard calls the release that the destructor shows": `
      struct Session {
        Session() {
          if (!codec_open(&codec_)) throw Failure();
          auto undo = [&](void*) { codec_close(codec_); };
          std::unique_ptr<void, decltype(undo)> guard(&undo, undo);
          OR_THROW(cudaDeviceSynchronize());
          guard.release();
        }
        ~Session() { codec_close(codec_); }
        Codec* codec_;
      };`,

    "learns from the destructor what an unknown function acquires, whichever result means success": `
      struct Session {
        Session() {
          if (!codec_open(&codec_)) throw Failure();  // expect: constructor-leak
          OR_THROW(cudaDeviceSynchronize());
        }
        ~Session() { codec_close(codec_); }
        Codec* codec_;
      };
      struct Last {
        Last() {
          OR_THROW(cudaDeviceSynchronize());
          if (!codec_open(&codec_)) throw Failure();
        }
        ~Last() { codec_close(codec_); }
        Codec* codec_;
      };`,
  });
});

testFindings(["constructor-leak"], {
  "quiet where the clean-up has a stub in the other arm of an #if": `
    struct Kernel { Kernel(); void clear(); ~Kernel() { clear(); } CUmodule module = {}; CUfunction entry; };
    #ifndef WITH_COMPILER
    Kernel::Kernel() {}
    void Kernel::clear() {}
    #else
    Kernel::Kernel() {
      ScopeGuard undo{[&] { clear(); }};
      OR_THROW(cuModuleLoad(&module, "kernel.cubin"));
      OR_THROW(cuModuleGetFunction(&entry, module, "main"));
      undo.dismiss();
    }
    void Kernel::clear() { if (module) cuModuleUnload(module); }
    #endif`,
});
