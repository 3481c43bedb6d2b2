/* The table of cases, which the build writes, and the way out of a run. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int (*drive)(int first, int second, int count);
  /* Each input runs from zero to its limit. */
  int first_limit, second_limit, count_limit;
  const char* path;
} Case;

/* Ends with a null `drive`. */
extern const Case CASES[];

__attribute__((noreturn)) void runner_abandon(const char* outcome);

#ifdef __cplusplus
}
#endif
