import { PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

testFindings(PATH_RULES, {
  "reads a delete whose operand is in parentheses": `void f() { int* a = new int[1]; int* b = new int[1]; cudaFree(0); delete[] (a); }  // expect: leak`,

  "reads a new array of pointers": `
      void lost(int n) { cudaFree(0); const char** names = new const char*[n]; }  // expect: leak
      void freed(int n) {
        float** rows = new float*[n];
        for (int i = 0; i < n; i++) cudaMalloc(&rows[i], 4);
        for (int i = 0; i < n; i++) cudaFree(rows[i]);
        delete[] rows;
      }`,

  "reads a cast to a pointer to a member": `
      int pick() {
        void* p;
        cudaMalloc(&p, 1);  // expect: leak
        return bind(static_cast<int (outer::Pool::*)(const Key&)>(&outer::Pool::find));
      }`,

  "reads a dependent type in an expression": `
      template <class T> int run() {
        void* p; cudaMalloc(&p, 1);  // expect: leak
        typename T::Arguments* arguments = nullptr;
        return size(typename T::Rows{}, typename T::Columns(1));
      }`,

  "reads operator words in an #if, a call through a member pointer, and a long table": `
      int run(Solver& solver, int (Solver::*step)(int)) {
        static const int table[] = {${"0x1f, -2, ".repeat(300)}1.5e+3};
        void* p; cudaMalloc(&p, 1);  // expect: leak
      #if defined(A) and not (B or C)
        if (table[0]) return 0;
      #endif
        return (solver.*step)(1) + (next()->*step)(2);
      }`,
});
