import type { Library } from "../types";
import { calls, kind, names, out, release, result } from "./rows";

/** Those that neither keep nor free a pointer: `strtok`, `setvbuf` and `putenv` are left out on purpose. */
const BORROWING = names(`
  memchr memcmp memcpy memcpy_s memmove memset bzero
  strcasecmp strcat strchr strcmp strcpy strcspn strerror strlen strncasecmp strncat strncmp strncpy strnlen strpbrk
  strrchr strspn strstr strtod strtof strtol strtoll strtoul strtoull atof atoi atol atoll
  printf fprintf sprintf snprintf sprintf_s dprintf vprintf vfprintf vsprintf vsnprintf scanf fscanf sscanf
  puts fputs fgets putchar fputc fgetc perror fopen fclose fread fwrite fflush fseek ftell feof ferror rewind
  read write pread pwrite qsort bsearch rand srand getenv time clock gettimeofday clock_gettime sleep usleep
  abs labs llabs
`);

const MATH = names(`
  acos asin atan atan2 cbrt ceil cos cosh erf exp exp2 fabs floor fma fmax fmin fmod frexp hypot ldexp log log10 log2
  modf pow round sin sinh sqrt tan tanh trunc
`).map((name) => `${name}f?`);

const HOST_MEMORY = kind({
  id: "host-memory",
  noun: "host memory",
  space: "pageable",
  type: "void*",
  acquire: [result("malloc calloc aligned_alloc strdup strndup"), out("posix_memalign")],
  release: [release("free", { nullSafe: true })],
});

const OWNING = [...HOST_MEMORY.acquire, ...HOST_MEMORY.release].map((call) => call.name);

export const C_LIBRARY: Library = {
  name: "C",
  isHost: true,
  functions: new RegExp(`^(?:${[...OWNING, "realloc", ...BORROWING, ...MATH].join("|")})$`),
  headers: ["stdlib.h", "string.h"],
  resources: [HOST_MEMORY],
  keepers: [{ name: "realloc", argument: 0 }],
  calls: [
    calls(/^(?:mem|str|bzero|f?read|f?write|realloc)/, { accesses: "memory" }),
    calls("memcpy memmove", { action: "copy", returnsArgument: 0 }, "destination source byteCount"),
    calls("memcpy_s", { action: "copy" }, "destination _ source byteCount"),
    calls("memset", { action: "fill", returnsArgument: 0 }, "destination value byteCount"),
    calls("calloc", { givesZeroed: true }),
    calls("bzero", { action: "fill" }, "destination byteCount"),
    calls("strcpy strncpy strcat strncat", { returnsArgument: 0 }),
    calls("strcmp strncmp strcasecmp strncasecmp strstr getenv", { isPure: true }),
  ],
};

export const MPI: Library = {
  name: "MPI",
  isHost: true,
  functions: /^MPI_[A-Z][a-z_]\w*$/,
  headers: ["mpi.h"],
  status: { type: "int", success: "MPI_SUCCESS" },
  resources: [],
  calls: [
    calls(/^MPI_(?:I[bsr]?send|Irecv|Ibcast|(?:[BSR]s|S)end_init|Recv_init|Win_create|Buffer_attach)$/, {
      stores: { values: [0] },
    }),
    calls(/^MPI_I(?:all)?reduce$/, { stores: { values: [0, 1] } }),
  ],
};

export const CUDLA: Library = {
  name: "cuDLA",
  functions: /^cudla[A-Z]\w*$/,
  prefix: "cudla",
  headers: ["cudla.h"],
  status: { type: "cudlaStatus", success: "cudlaSuccess" },
  resources: [],
};

/** Methods of its execution context that take device buffers. Names as common as `enqueue` are left out. */
export const TENSOR_RT: Library = {
  name: "TensorRT",
  functions:
    /^(?:enqueueV[23]|executeV2|set(?:Input|Output)?TensorAddress|setDeviceMemory(?:V2)?|setOptimizationProfileAsync|deserializeCudaEngine)$/,
  headers: ["NvInfer.h"],
  resources: [],
  calls: [calls(/TensorAddress$/, { stores: { values: [1] } }), calls(/^setDeviceMemory/, { stores: { values: [0] } })],
};
