import { PATH_RULES, testFindings } from "../../test/support/rule-cases";

const cases = (body: (n: number) => string): string =>
  Array.from({ length: 12 }, (_, n) => `case ${n + 1}: ${body(n)}; break;`).join("\n");

testFindings(PATH_RULES, {
  "comes out of a loop over a long list, and past a comparison of two elements": `
      struct Item { Item* next; };
      void walks() {
        Item a, b, c, d, e, f;
        a.next = &b; b.next = &c; c.next = &d; d.next = &e; e.next = &f; f.next = nullptr;
        for (Item* item = &a; item != nullptr; item = item->next) tick();
        void* p; cudaMalloc(&p, 1);  // expect: leak
      }
      void compares(int* v, int i, int j) { if (v[i] == v[j]) exit(1); void* p; cudaMalloc(&p, 1); }  // expect: leak`,

  "is quiet when a second switch undoes the first, however many cases there are": `
      void modes(int mode) {
        void *host, *device;
        switch (mode) { ${cases((n) => (n % 2 ? "host = malloc(1)" : "cudaMalloc(&device, 1)"))} }
        switch (mode) { ${cases((n) => (n % 2 ? "free(host)" : "cudaFree(device)"))} }
      }`,

  "keeps the tests of one getter in step across a loop": `
      struct Session { static Session& get(); static bool onGpu() { return get().gpu_; } bool timed() const { return timed_; } bool gpu_, timed_; };
      void run(Session& session) {
        cudaStream_t lane; cudaEvent_t tick, lost;
        if (Session::onGpu()) cudaStreamCreate(&lane);
        if (session.timed()) cudaEventCreate(&tick);
        if (session.timed()) cudaEventCreate(&lost);  // expect: leak
        while (more()) step();
        if (session.timed()) cudaEventDestroy(tick);
        if (Session::onGpu()) cudaEventDestroy(lost);
        if (Session::onGpu()) cudaStreamDestroy(lane);
      }`,

  "keeps the answers of a longer function in step, whether or not its first call was read": `
      bool wants_timing() { const char* level = getenv("LEVEL"); if (!level) return false; if (atoi(level) < 2) return false; return true; }
      void run() {
        cudaEvent_t first, second;
        if (wants_timing()) cudaEventCreate(&first);
        if (wants_timing()) cudaEventDestroy(first);
      }
      void holding() {
        cudaEvent_t first, second;
        cudaEventCreate(&first);
        if (wants_timing()) cudaEventCreate(&second);
        if (wants_timing()) cudaEventDestroy(second);
        cudaEventDestroy(first);
      }`,

  "goes on past tests that give two elements of an array different values": `
      void load(FILE* file) {
        int header[4];
        fread(header, sizeof(int), 4, file);
        if (header[0] != 77) exit(1);
        if (header[1] != 2) exit(1);
        void* p; cudaMalloc(&p, 1);  // expect: leak
      }`,

  "lets a compile-time setting equal any of the names that it is tested against": `
      template <Mode kMode> void loses() {
        void* scratch;
        if (kMode == Mode::kStaged) cudaMalloc(&scratch, 8);  // expect: leak
      }
      template <Mode kMode> void losesInCase() {
        void* scratch;
        switch (kMode) {
          case Mode::kStaged: cudaMalloc(&scratch, 8); break;  // expect: leak
          default: break;
        }
      }
      template <Mode kMode> void keeps() {
        void* scratch;
        if (kMode == Mode::kStaged) cudaMalloc(&scratch, 8);
        if (kMode == Mode::kDirect) return;
        if (kMode == Mode::kStaged) cudaFree(scratch);
      }`,
});
