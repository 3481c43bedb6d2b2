// Runs every case over its inputs: once with no failure, then with each step of that run failing in turn.
#include "runner.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include <exception>

#include "ledger.h"

namespace {

// Long enough for a busy machine; a run takes microseconds unless it never ends.
constexpr unsigned HANG_SECONDS = 5;

sigjmp_buf abandoned;
const char* volatile abandoned_outcome;

void drive(const Case& tested, int first, int second, int count) {
  try {
    printf("outcome returned %d\n", tested.drive(first, second, count));
  } catch (const std::exception& error) {
    printf("outcome threw %s\n", error.what());
  } catch (...) {
    printf("outcome threw\n");
  }
}

int run(const Case& tested, int first, int second, int count, const char* failing, char (*steps)[NAME_SIZE]) {
  printf("run %s %d,%d,%d %s\n", tested.path, first, second, count, failing);
  ledger_begin(failing);
  alarm(HANG_SECONDS);
  if (sigsetjmp(abandoned, 1) == 0) {
    drive(tested, first, second, count);
  } else {
    printf("outcome %s\n", abandoned_outcome);
  }
  alarm(0);
  return ledger_end(steps);
}

void run_with_each_failure(const Case& tested, int first, int second, int count) {
  static char steps[MAX_STEPS][NAME_SIZE];
  int step_count = run(tested, first, second, count, "nothing", steps);
  for (int step = 0; step < step_count; step++) run(tested, first, second, count, steps[step], nullptr);
}

}  // namespace

void runner_abandon(const char* outcome) {
  abandoned_outcome = outcome;
  siglongjmp(abandoned, 1);
}

int main() {
  std::set_terminate([] { runner_abandon("terminated"); });
  signal(SIGABRT, [](int) { runner_abandon("aborted"); });
  signal(SIGSEGV, [](int) { runner_abandon("crashed"); });
  signal(SIGALRM, [](int) { runner_abandon("hung"); });
  for (const Case* tested = CASES; tested->drive; tested++) {
    for (int first = 0; first <= tested->first_limit; first++) {
      for (int second = 0; second <= tested->second_limit; second++) {
        for (int count = 0; count <= tested->count_limit; count++) run_with_each_failure(*tested, first, second, count);
      }
    }
  }
  fflush(stdout);
  _exit(0);  // Returning could reach the replaced `exit`.
}
