/* Comparing a run in shards with the whole. */
#ifndef WM_TESTS_SHARDS_H
#define WM_TESTS_SHARDS_H

#include "base/common.h"

/* Runs the command's shards into s0.json and so on, whatever their exit status. */
void make_shards(const char *command, uint32_t count);
/* Expects those, merged in reverse, to give what the command does as one run. */
void expect_shards_add_up(const char *command, uint32_t count, const char *format);

#endif
