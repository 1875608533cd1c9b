/* Results made by hand, for the tests of what reads them. Each of these leaves the test if it
 * fails. Texts are not copied. */
#ifndef WM_TESTS_RESULTS_H
#define WM_TESTS_RESULTS_H

#include "result/result.h"

/* A result with no kernels, for a GPU with 32-byte sectors. */
wm_result *made_result(bool is_sweep);

/* Adds a tiled transpose with the parameters n = 64 and `pad`. Each site makes 128 requests of
 * 32 floats, and all are ideal but the last, a column walk that takes 32 wavefronts if pad is 0:
 *   site 0, line 9:  global load of `in`; 128 of its 512 sectors hit L1, and 96 of the rest L2
 *   site 1, line 9:  shared store to `tile`
 *   site 2, line 14: global store to `out`
 *   site 3, line 14: shared load of `tile`
 * Lines 9 and 14 run 640 and 896 instructions, and line 2, which makes no access, 128.
 * The pointer holds until the next kernel is added. */
wm_kernel_result *made_kernel(wm_result *result, wm_dim3 block, int64_t pad, uint64_t time_ns);

/* Replaces the kernel's sites by `count` ideal global loads with no line, named "s0", "s1", ... */
void made_sites(wm_result *result, wm_kernel_result *kernel, size_t count);
void made_note(wm_result *result, wm_kernel_result *kernel, wm_note_kind kind, const char *text);
void made_skipped(wm_result *result, wm_dim3 block, const char *reason);

/* A sweep with every kind of entry: three ranked shapes, an incomplete one and two skipped. */
wm_result *made_sweep(void);
/* That sweep, with `text` wherever a user's text can be. */
wm_result *made_sweep_of(const char *text);

/* The report, which lives as long as the result. */
const char *rendered(wm_result *result, const char *format);
/* The same with each run of white space as one space, so a test need not know where lines break. */
const char *squeezed(wm_result *result, const char *format);

#endif
