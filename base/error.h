/* Making the library's error values. */
#ifndef WM_BASE_ERROR_H
#define WM_BASE_ERROR_H

#include "base/common.h"
#include "warpmem.h"

/* Returns from the calling function if `call` fails. */
#define WM_TRY(call)                    \
    do {                                \
        const wm_status tried = (call); \
        if (tried != WM_OK)             \
            return tried;               \
    } while (0)

/* Fills *err and yields `status`. A macro, so that the compiler sees which status comes back.
 * Control characters other than newlines, and bytes that are not UTF-8, become '?'. */
#define wm_fail(err, status, ...) (wm_error_set(err, status, __VA_ARGS__), (wm_status)(status))
#define wm_fail_memory(err) wm_fail(err, WM_ERR_MEMORY, "out of memory")

void wm_error_set(wm_error *err, wm_status status, const char *format, ...) WM_PRINTF(3, 4);

/* Reports the errno `code` as "PATH: cannot ACTION: reason". A path that the user got wrong
 * (missing, a folder, forbidden) is WM_ERR_INPUT; anything else is the system's failure. */
wm_status wm_fail_errno(wm_error *err, int code, const char *action, const char *path);

/* For a file that may well be absent: whether the errno `code` says that the system failed, so that
 * passing the file over would make the result depend on luck. */
bool wm_is_system_failure(int code);

/* Puts a place, such as "FILE:LINE: ", in front of the message, and returns the error's status. */
wm_status wm_error_prefix(wm_error *err, const char *format, ...) WM_PRINTF(2, 3);
/* The same, unless the system failed, which no place in the input is to blame for. */
#define wm_error_blame(err, ...)                                  \
    ((err)->status == WM_ERR_MEMORY || (err)->status == WM_ERR_IO \
         ? (err)->status                                          \
         : wm_error_prefix(err, __VA_ARGS__))

#endif
