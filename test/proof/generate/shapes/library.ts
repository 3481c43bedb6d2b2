/** All that the analysis sees of runtime/library.cpp. */
export const LIBRARY_HEADER = `#pragma once

#ifdef __cplusplus
int library_step(int level);

extern "C" {
#endif
void library_trim(void);
void library_register(void* memory);
void library_unregister(void* memory);
void library_print(const char* name);
void library_set_title(const char* name);
void library_print_title(void);
#ifdef __cplusplus
}
#endif
`;
