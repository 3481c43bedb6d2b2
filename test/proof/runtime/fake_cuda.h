/* What the fake CUDA headers share, and what a case's driver may call. */
#pragma once
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Notes the line of the call that follows. */
void fake_at(int line);
#define FAKE_AT(call) (fake_at(__LINE__), call)

/* A live stream that the code under test may use, but does not own. */
struct CUstream_st* fake_callers_stream(void);

/* For the rest of the run, a failed allocation leaves its pointer as it was. Nothing promises the null that is usual. */
void fake_spare_pointers(void);

#define FAKE_DEVICE_NAME "Fake GPU"

/* The caller takes over a handle, which must be live or null. */
void fake_take(unsigned long long handle);

#ifdef __cplusplus
}
#endif
