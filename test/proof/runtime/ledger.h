/* The books of one run: what is held, which call fails, and the log, which goes to standard output. */
#pragma once
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { DEVICE_MEMORY, PINNED_MEMORY, STREAM, EVENT, GRAPH, TEXTURE, CUBLAS_HANDLE, DEVICE, CAPTURE, CAPTURE_MODE } Kind;
typedef unsigned long long Handle;

enum { MAX_STEPS = 512, NAME_SIZE = 48 };

/*
 * Starts a run in which the step of this name fails. A step is named so that a fix does not rename it: `call-3` is the
 * third call that is neither a release nor a restore, and `undo-stream#3` releases the stream which that call made.
 */
void ledger_begin(const char* failing_step);
/* Logs what is still held, and copies out the names of the run's steps. Returns their number. */
int ledger_end(char steps[MAX_STEPS][NAME_SIZE]);

/* Logs a call that is neither a release nor a restore, and the handles that it uses. False if it is to fail. */
bool ledger_call(const char* function, Handle first, Handle second);
/* Books a handle, or a change of state, to the line of the current call. */
Handle ledger_acquire(Kind kind);
/* False if the call fails. A release that is made to fail still ends the handle: nobody may try it again. */
bool ledger_release(const char* function, Kind kind, Handle handle, bool null_is_safe);
/* As ledger_release, for a change of state. `change` is zero if the state was not changed. */
bool ledger_restore(const char* function, Handle change);
/* While a library keeps a handle, it is not lost, and nobody else may release it. */
void ledger_keep(Handle handle, bool is_kept);
/* Ends something as a side effect of another call. */
void ledger_drop(Handle handle);
/* Ends every handle, as a device reset does. */
void ledger_drop_handles(void);
void ledger_fault(const char* what, const char* function);

/* Puts the API's own state back, between runs. */
void api_reset(void);

#ifdef __cplusplus
}
#endif
