import { testFindings } from "../../../test/support/rule-cases";

testFindings(["throw-in-destructor"], {
  "a throwing check": `
    struct Lane { ~Lane() { OR_THROW(cudaStreamDestroy(s)); } cudaStream_t s; }; // expect: throw-in-destructor`,
  "a method that throws": `
    struct Lane {
      void close() { OR_THROW(cudaStreamDestroy(s)); }
      ~Lane() { close(); } // expect: throw-in-destructor
      cudaStream_t s;
    };`,
  "the status of a wrapper": `
    cudaError_t drop(void* p) { return cudaFree(p); }
    struct Block { ~Block() { OR_THROW(drop(p)); } void* p; }; // expect: throw-in-destructor`,
  "a fatal log message": `
    struct Fatal { [[noreturn]] ~Fatal() MAY_THROW { raise(); } std::ostream& stream(); };
    #define ENSURE(call) if ((call) != cudaSuccess) Fatal().stream() << "failed"
    struct Block { ~Block() { ENSURE(cudaFree(p)); } void* p; }; // expect: throw-in-destructor`,
  "a noexcept function": `
    void wait() noexcept { OR_THROW(cudaDeviceSynchronize()); } // expect: throw-in-destructor`,
  "quiet if it is caught": `
    struct Lane { ~Lane() { try { OR_THROW(cudaStreamDestroy(s)); } catch (...) {} } cudaStream_t s; };`,
  "quiet between two macros out of sight that may be a try block": `
    struct Lane { ~Lane() { API_BEGIN(); OR_THROW(cudaStreamDestroy(s)); API_END(); } cudaStream_t s; };`,
  "after one such macro alone": `
    struct Lane { ~Lane() { TRACE_BEGIN(); OR_THROW(cudaStreamDestroy(s)); } cudaStream_t s; }; // expect: throw-in-destructor`,
  "quiet if the destructor may throw": `
    struct Lane { ~Lane() noexcept(false) { OR_THROW(cudaStreamDestroy(s)); } cudaStream_t s; };`,
  "quiet for a check that logs or exits": `
    struct Lane { ~Lane() { OR_LOG(cudaStreamSynchronize(s)); OR_EXIT(cudaStreamDestroy(s)); } cudaStream_t s; };`,
  "quiet on the way to the end of the process": `
    void giveUp() { OR_THROW(cudaDeviceReset()); exit(1); }
    void resize(int size) noexcept { if (size < 0) giveUp(); }`,
});
