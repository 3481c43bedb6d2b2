import { PATH_RULES, testFindings } from "../../test/support/rule-cases";

testFindings(PATH_RULES, {
  "takes an error return for one, also where success ends the process": `
      int exits(bool bad) {
        void* p; cudaMalloc(&p, 1);  // expect: leak-on-error
        if (bad) return EXIT_FAILURE;
        exit(0);
      }
      int says_one(bool skip) {
        void* p; cudaMalloc(&p, 1);  // expect: leak
        if (skip) return 1;
        cudaFree(p);
        return 1;
      }`,

  "takes the 1 at the end of a function with no other success for one": `
      int reserve(void** p) { if (cudaMalloc(p, 1) != cudaSuccess) return 0; return 1; }
      int rounds() { OR_THROW(cudaDeviceSynchronize()); return 3; }
      int status(void** p) { if (cudaMalloc(p, 1) == cudaSuccess) return 0; return 1; }
      void lost() { void* p; if (!reserve(&p)) return; }  // expect: leak
      void released() { void* p; if (!reserve(&p)) return; cudaFree(p); }
      void after_count() { void* p; cudaMalloc(&p, 1); rounds(); }  // expect: leak
      void by_status() { void* p; if (status(&p)) return; cudaFree(p); }`,
});
