/** Small sources for the tests of the command line and the language server. */

export const checkHeader = (onFailure: string): string =>
  `#define CHECK(call) do { if ((call) != cudaSuccess) ${onFailure}; } while (0)\n`;

export const THROWING_HEADER = checkHeader("throw 1");
export const ABORTING_HEADER = checkHeader("abort()");

/** `leak-on-error` on its third line if CHECK throws, with a safe fix. */
export const lostOnError = (name: string): string => `void ${name}(int size) {
  void* buffer;
  CHECK(cudaMalloc(&buffer, size));
  CHECK(cudaMemset(buffer, 0, size));
  CHECK(cudaFree(buffer));
}
`;

export const LOST_ON_ERROR = `#include "check.h"\n${lostOnError("clear")}`;

/** `leak` on its third line, with only an unsafe fix. */
export const neverFreed = (name: string): string => `void ${name}(int size) {
  void* scratch;
  if (cudaMalloc(&scratch, size) != cudaSuccess) return;
  (void)cudaMemset(scratch, 0, size);
}
`;

export const NEVER_FREED = neverFreed("fill");

/** `member-leak` on the second line of the source, whose fix adds a destructor to holder.h. */
export const HOLDER_HEADER =
  "#include <cuda_runtime.h>\nstruct Holder {\n  void* data = nullptr;\n  Holder(const Holder&) = delete;\n  Holder();\n};\n";
export const HOLDER_SOURCE = '#include "holder.h"\nHolder::Holder() { if (cudaMalloc(&data, 4)) abort(); }\n';
