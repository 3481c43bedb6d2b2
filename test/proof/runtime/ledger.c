#include "ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fake_cuda.h"

enum { MAX_ENTRIES = 256, SLOT_SIZE = 4096, TEXT_SIZE = 192 };

typedef struct {
  Kind kind;
  int line;
  bool live;
  char name[NAME_SIZE];
  bool kept;
} Entry;

static const char* const KIND_NAMES[] = {"memory",  "pinned", "stream", "event",   "graph",
                                         "texture", "cublas", "device", "capture", "capture-mode"};

/* A handle is the address of a slot, which is not used again within a run, so that a stale one is always recognised. */
static char slots[MAX_ENTRIES][SLOT_SIZE];
static Entry entries[MAX_ENTRIES];
static Entry* const callers_stream = &entries[0];

static struct {
  const char* failing_step;
  int line, calls, entry_count, step_count;
  char steps[MAX_STEPS][NAME_SIZE];
  /* The call that has just been failed, with its line. */
  char failed[TEXT_SIZE];
} run;

static Entry* find(Handle handle) {
  Handle slot = (handle - (Handle)slots) / SLOT_SIZE;
  return slot < (Handle)run.entry_count ? &entries[slot] : NULL;
}

static const char* name_of(Handle handle) {
  return handle == 0 ? "null" : find(handle) ? find(handle)->name : "other";
}

/* A check macro that evaluates its argument twice repeats the failed call at once, and must see it fail again. */
static bool repeats_failure(const char* function, Handle handle, char text[TEXT_SIZE]) {
  snprintf(text, TEXT_SIZE, "%d %s %s", run.line, function, name_of(handle));
  bool repeats = strcmp(text, run.failed) == 0;
  run.failed[0] = '\0';
  return repeats;
}

static bool step_succeeds(const char* step, const char* text) {
  if (run.step_count == MAX_STEPS) abort();
  strcpy(run.steps[run.step_count++], step);
  if (strcmp(step, run.failing_step) != 0) return true;
  run.failing_step = "";
  strcpy(run.failed, text);
  return false;
}

static void check_use(const char* function, Handle handle) {
  if (find(handle) && !find(handle)->live) ledger_fault("use after release", function);
}

void fake_at(int line) { run.line = line; }

struct CUstream_st* fake_callers_stream(void) { return (struct CUstream_st*)slots[0]; }

void fake_take(Handle handle) {
  printf("call caller(%s)\n", name_of(handle));
  check_use("the caller", handle);
  ledger_drop(handle);
}

void ledger_begin(const char* failing_step) {
  run.failing_step = failing_step;
  run.calls = run.step_count = 0;
  run.failed[0] = '\0';
  *callers_stream = (Entry){STREAM, 0, true, "stream#0"};
  run.entry_count = 1;
  api_reset();
}

int ledger_end(char steps[MAX_STEPS][NAME_SIZE]) {
  for (Entry* entry = callers_stream + 1; entry < entries + run.entry_count; entry++) {
    if (entry->live && !entry->kept) printf("held %d %s\n", entry->line, entry->name);
  }
  if (steps) memcpy(steps, run.steps, sizeof run.steps);
  return run.step_count;
}

bool ledger_call(const char* function, Handle first, Handle second) {
  char text[TEXT_SIZE], step[NAME_SIZE];
  printf("call %s(%s, %s)\n", function, name_of(first), name_of(second));
  check_use(function, first);
  check_use(function, second);
  if (repeats_failure(function, first, text)) return false;
  snprintf(step, sizeof step, "call-%d", ++run.calls);
  return step_succeeds(step, text);
}

Handle ledger_acquire(Kind kind) {
  if (run.entry_count == MAX_ENTRIES) abort();
  Entry* entry = &entries[run.entry_count];
  *entry = (Entry){kind, run.line, true, ""};
  snprintf(entry->name, sizeof entry->name, "%s#%d", KIND_NAMES[kind], run.calls);
  printf("acquire %d\n", run.line);
  return (Handle)slots[run.entry_count++];
}

bool ledger_restore(const char* function, Handle change) {
  char text[TEXT_SIZE], step[NAME_SIZE];
  /* The first attempt has ended the change, so a repeat no longer names it. */
  if (repeats_failure(function, 0, text)) return false;
  if (change == 0) return true;
  printf("undo %s(%s)\n", function, name_of(change));
  ledger_drop(change);
  snprintf(step, sizeof step, "undo-%s", name_of(change));
  return step_succeeds(step, text);
}

static const char* fault_of_release(const Entry* entry, Kind kind) {
  if (!entry) return "release of an uninitialised handle";
  if (entry == callers_stream) return "release of a borrowed handle";
  if (!entry->live) return "double release";
  if (entry->kept) return "release of a handle that a library keeps";
  return entry->kind == kind ? NULL : "mismatched release";
}

bool ledger_release(const char* function, Kind kind, Handle handle, bool null_is_safe) {
  char text[TEXT_SIZE], step[NAME_SIZE];
  printf("undo %s(%s)\n", function, name_of(handle));
  if (repeats_failure(function, handle, text)) return false;
  if (handle == 0 && null_is_safe) return true;
  const char* fault = handle == 0 ? "release of null" : fault_of_release(find(handle), kind);
  if (fault) {
    ledger_fault(fault, function);
    return false;
  }
  ledger_drop(handle);
  snprintf(step, sizeof step, "undo-%s", name_of(handle));
  return step_succeeds(step, text);
}

void ledger_keep(Handle handle, bool is_kept) {
  check_use("the library", handle);
  if (find(handle)) find(handle)->kept = is_kept;
}

void ledger_drop(Handle handle) {
  if (find(handle)) find(handle)->live = false;
}

void ledger_drop_handles(void) {
  for (int index = 0; index < run.entry_count; index++) entries[index].live = false;
}

void ledger_fault(const char* what, const char* function) { printf("fault %s in %s\n", what, function); }
