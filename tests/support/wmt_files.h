/* Writing and reading .wmt files in tests. */
#ifndef WM_TESTS_WMT_FILES_H
#define WM_TESTS_WMT_FILES_H

#include "tests/support/recording.h"

/* Written by the first release, from sample_launch and sample_events, and then an empty kernel.
 * Every later release must read it, so it is never written again. */
#define WMT_FIXTURE WARPMEM_SOURCE_DIR "/tests/fixtures/version1.wmt"

/* Every field is in use. */
wm_launch sample_launch(void);
/* Every way to store an event is in use. */
recording sample_events(void);
void expect_same_launch(const wm_launch *got, const wm_launch *want);

/* Takes the kernels over. */
wm_status wmt_write_kernels(const char *path, wm_kernel **kernels, size_t count, wm_error *err);
/* These leave the test on failure. */
wm_source *wmt_open(const char *path);
wm_kernel *wmt_next_kernel(wm_source *source);
/* Reads a whole file, and fails the test if an event does not fit its launch. */
wm_status wmt_read_through(const char *path, uint64_t *event_count, wm_error *err);

#endif
