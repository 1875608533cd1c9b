/* Files for tests. Each of these leaves the test if the system fails it. */
#ifndef WM_TESTS_FILES_H
#define WM_TESTS_FILES_H

#include "base/buffer.h"

void write_bytes(const char *path, const void *bytes, size_t length);
void write_text(const char *path, const char *text);
wm_buffer read_file(const char *path);
bool file_exists(const char *path);

#endif
