#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

/* A message that quotes one would seem to find fault with a plain space. */
static void name_unseen_space(char *message, size_t size)
{
    static const char hint[] =
        "\nThis has a no-break space, as text from a web page does; retype it.";
    const size_t length = strlen(message);
    if (strstr(message, "\xc2\xa0") && !strstr(message, hint) && length + sizeof hint <= size)
        memcpy(message + length, hint, sizeof hint);
}

void wm_error_set(wm_error *err, wm_status status, const char *format, ...)
{
    /* Formatted aside, since an argument may be the message that it replaces. */
    char message[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    wm_utf8_make_printable(message, true);
    name_unseen_space(message, sizeof message);
    err->status = status;
    memcpy(err->message, message, strlen(message) + 1);
}

wm_status wm_fail_errno(wm_error *err, int code, const char *action, const char *path)
{
    if (code == ENOMEM)
        return wm_fail_memory(err);
    const bool wrong_path = code == ENOENT || code == ENOTDIR || code == EISDIR || code == EACCES ||
                            code == ENAMETOOLONG || code == ELOOP;
    const wm_status status = wrong_path ? WM_ERR_INPUT : WM_ERR_IO;
    char buffer[128];
    return wm_fail(err, status, "%s: cannot %s: %s", path, action,
                   strerror_r(code, buffer, sizeof buffer));
}

bool wm_is_system_failure(int code)
{
    return code == ENOMEM || code == EIO || code == EMFILE || code == ENFILE;
}

wm_status wm_error_prefix(wm_error *err, const char *format, ...)
{
    char prefix[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(prefix, sizeof prefix, format, args);
    va_end(args);
    return wm_fail(err, err->status, "%s%s", prefix, err->message);
}
