/* Runs a few PTX instructions through the whole front end and the executor, and reads their result
 * back from the addresses of two stores. */
#ifndef WM_TESTS_PTX_VALUES_H
#define WM_TESTS_PTX_VALUES_H

#include "base/error.h"

enum { PTX_SOURCES = 4 };

typedef struct {
    const char *code; /* reads the registers a, b, c and e, and writes d; q is a spare predicate */
    /* The sizes of d, a, b, c and e: 1 for a predicate, 16, 32 or 64, or 0 if it is not used. With
     * a predicate for d, the result is d + 2q. */
    uint32_t bits[1 + PTX_SOURCES];
} ptx_snippet;

typedef struct {
    uint64_t in[PTX_SOURCES];
    uint64_t loaded;   /* the result in a thread that loads the operands */
    uint64_t constant; /* and with operands that are constants */
} ptx_row;

/* One thread for each of up to 1024 rows. Only the last `constants` are run as constants too. */
wm_status run_ptx_snippet(const ptx_snippet *snippet, ptx_row *rows, uint32_t count,
                          uint32_t constants, wm_error *err);

#endif
