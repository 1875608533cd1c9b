/* Runs the text of a pattern, as the file "t.wm", and says in words what it did. */
#ifndef WM_TESTS_PATTERNS_H
#define WM_TESTS_PATTERNS_H

#include "gen/pattern/pattern.h"
#include "tests/support/recording.h"

typedef struct {
    wm_status status;
    wm_error err;
    wm_pattern *pattern;
    wm_kernel *kernel;
    recording record;
} pattern_run;

/* Each goes as far as it can. `config` may be NULL. */
pattern_run pattern_open(const char *text, const wm_config *config);
pattern_run pattern_walk(const char *text, const wm_config *config);
void pattern_close(pattern_run *run);

/* The requests in order, with "; " between them. Each is "OP ARRAY:WIDTH MASK ADDRESSES", where the
 * addresses count from the array's start: "16+4" for 16, 20, 24 and so on, or else all of them. */
void expect_requests(const char *text, const wm_config *config, const char *want);
/* `part` must be in the message. */
void expect_pattern_error(const char *text, const wm_config *config, wm_status status,
                          const char *part);

typedef struct {
    const char *text, *want;
} pattern_case;

/* Each case's text comes after `prelude`. */
void expect_all_requests(const char *prelude, const pattern_case *cases, size_t count);
void expect_all_errors(const char *prelude, const pattern_case *cases, size_t count,
                       wm_status status);

#endif
