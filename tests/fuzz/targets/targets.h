/* A fuzz target gives any bytes to one of our parsers, and uses whatever that accepts. It aborts
 * if the library breaks a promise. docs/fuzzing.md lists them. */
#ifndef WM_TESTS_FUZZ_TARGETS_H
#define WM_TESTS_FUZZ_TARGETS_H

#include "base/error.h"
#include "base/text.h"

/* `name` says where the input is from. */
typedef void fuzz_sink(const char *name, wm_span input);

typedef struct {
    const char *name;
    /* Fails if the library refuses the input. */
    wm_status (*run)(wm_span input, wm_error *err);
    const char *files;                  /* seeds in the project: globs, with spaces between */
    void (*make_seeds)(fuzz_sink *add); /* NULL, or makes those that warpmem itself writes */
} fuzz_target;

/* The last has no name. */
extern const fuzz_target fuzz_targets[];

/* Makes the current folder, which should be empty, the only one that targets can open files in. */
void fuzz_begin(void);
wm_status fuzz_run(const fuzz_target *target, wm_span input, wm_error *err);

/* Sound inputs, which the target accepts. */
void fuzz_list_seeds(const fuzz_target *target, fuzz_sink *add);
/* Inputs that once broke the library. */
void fuzz_list_findings(const fuzz_target *target, fuzz_sink *add);

#endif
