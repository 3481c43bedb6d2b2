#include "runner.h"

/* Takes the place of the C library's, so that a check that ends the process ends only its run. */
void exit(int status) { runner_abandon("exited"); }
