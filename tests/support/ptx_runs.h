/* Runs small PTX kernels as a user would.
 *
 * The code goes into a kernel k(a, b, c) of three pointers, in the file test.ptx, from line 2 on.
 * It starts with a, b and c in %rd1 to %rd3, %tid.x in %r1, and the address of a[%tid.x] and of
 * b[%tid.x], as 32-bit words, in %rd4 and %rd5. Options follow "grid=1 block=32 regs=32". */
#ifndef WM_TESTS_PTX_RUNS_H
#define WM_TESTS_PTX_RUNS_H

#include "tests/support/runs.h"

/* Stores a byte at c[%r0], so that %r0 feeds an address. */
#define PTX_USE_R0 " cvt.u64.u32 %rd0, %r0; add.u64 %rd0, %rd0, %rd3; st.global.u8 [%rd0], 0; "

/* Text before a '#' in `code` is put in front of the kernel. */
wm_result *ptx_result(const char *code, const char *options);
wm_totals ptx_totals(const char *code, const char *options);
wm_error ptx_failure(const char *code, const char *options);
/* Whether the result's first kernel has a note of that kind with `part` in it. */
bool has_note(const wm_result *result, wm_note_kind kind, const char *part);

/* Defines what thread t is expected to hold. */
#define VALUE(name, expression)      \
    static uint32_t name(uint32_t t) \
    {                                \
        (void)t;                     \
        return (expression);         \
    }

/* Expects each thread of the last block that gets to the end of the code to have `want(thread)` in
 * %r0 there, and at least one to get there. */
void expect_ptx_values(const char *code, const char *options, uint32_t (*want)(uint32_t thread));

#endif
