/* The program's own errors, in the library's form. */
#ifndef WM_CLI_MESSAGES_H
#define WM_CLI_MESSAGES_H

#include "warpmem.h"

/* Fills *err, with '?' for whatever a terminal would obey and not show, and returns `status`. */
wm_status wm_cli_fail(wm_error *err, wm_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For "did you mean": keeps the likeliest of the names that it is shown. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while none is likely */
    size_t distance;
} wm_cli_guess;

void wm_cli_consider(wm_cli_guess *guess, const char *name);
/* "unknown KIND 'TYPED'; did you mean 'BEST'?", with `dashes` before both names. */
wm_status wm_cli_refuse_unknown(wm_error *err, const char *kind, const char *dashes,
                                const wm_cli_guess *guess);

#endif
