// A library that the cases call, and whose source the analysis never sees. generate/shapes/library.ts declares it.
#include <string.h>

#include <exception>

#include "fake_cuda.h"
#include "ledger.h"

static const char* remembered;

int library_step(int level) {
  if (!ledger_call(__func__, 0, 0)) throw std::exception();
  return level;
}

extern "C" {

void library_trim(void) { ledger_call(__func__, 0, 0); }

void library_register(void* memory) { ledger_keep((Handle)memory, true); }
void library_unregister(void* memory) { ledger_keep((Handle)memory, false); }

void library_print(const char* name) {
  if (strcmp(name, FAKE_DEVICE_NAME) != 0) ledger_fault("use of a local after its scope", __func__);
}

void library_set_title(const char* name) { remembered = name; }
void library_print_title(void) { library_print(remembered); }
}
