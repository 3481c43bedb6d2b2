/* What a build supplies from outside the project. The compiler is given it by -include, and the analysis never sees it. */
#pragma once

#define TIMED(statement) do { statement; } while (0)
#define IN_RANGE(name, statement) do { statement; } while (0)
#define TRACED(expression) (expression)
#define DISPATCH(function) function()
#define DISPATCH_NAMED(name, function) function()

#ifdef USE_ROCM
#define hipError_t cudaError_t
#define hipSuccess cudaSuccess
#define hipMalloc cudaMalloc
#define hipFree cudaFree
#define hipHostMalloc cudaMallocHost
#define hipHostFree cudaFreeHost
#endif
