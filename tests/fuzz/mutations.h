/* Changes to text that libFuzzer's own, which work on bytes, seldom make. */
#ifndef WM_TESTS_FUZZ_MUTATIONS_H
#define WM_TESTS_FUZZ_MUTATIONS_H

#include "base/common.h"

/* Changes a number, a word or a line in place, and returns the new length, at most `room`. */
size_t mutate_text(char *text, size_t length, size_t room, unsigned seed);

#endif
