#include "traces/select.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

enum { LONGEST_NAME_SHOWN = 90, NAMES_SHOWN_BYTES = 700 };

typedef struct {
    wm_source source;
    wm_source *all;
    wm_selection selection;
    bool found;
    wm_buffer others; /* the first few names that were passed over, a line each */
} selector;

/* A mangled name spells the function's own as its length and its letters, last in a run of such
 * parts: _Z6vecaddPf, _ZN2ns6vecaddILi4EEEvPf. */
static bool has_plain_name(const char *mangled, const char *plain)
{
    if (strncmp(mangled, "_Z", 2) != 0)
        return false;
    const char *at = mangled + 2;
    const bool nested = *at == 'N';
    at += strspn(at, "NKL");
    const char *end = at + strlen(at);
    wm_span last = {0};
    do {
        const size_t digits = strspn(at, "0123456789");
        uint64_t length = 0;
        if (!wm_parse_unsigned((wm_span){at, digits}, &length) ||
            length > (size_t)(end - at) - digits)
            break;
        last = (wm_span){at + digits, length};
        at += digits + length;
    } while (nested);
    return last.start && last.length == strlen(plain) &&
           memcmp(last.start, plain, last.length) == 0;
}

static void remember_name(selector *s, const char *name)
{
    char line[LONGEST_NAME_SHOWN + 8];
    snprintf(line, sizeof line, "  %.*s\n", LONGEST_NAME_SHOWN, name);
    if (s->others.length < NAMES_SHOWN_BYTES && !strstr(wm_buffer_view(&s->others), line))
        wm_buffer_text(&s->others, line);
}

static wm_status fail_none(const selector *s, wm_error *err)
{
    if (s->others.length == 0)
        return wm_fail(err, WM_ERR_INPUT, "%s: the trace has no launches", s->selection.trace);
    return wm_fail(err, WM_ERR_USAGE,
                   "--kernel: %.100s has no kernel '%.100s'. Its kernels%s:\n%.*s",
                   s->selection.trace, s->selection.kernel,
                   s->others.length < NAMES_SHOWN_BYTES ? " are" : " include",
                   (int)s->others.length - 1, s->others.bytes);
}

static wm_status next_kernel(wm_source *source, wm_kernel **kernel, wm_error *err)
{
    selector *s = (selector *)source;
    const char *wanted = s->selection.kernel;
    for (;;) {
        WM_TRY(s->all->next_kernel(s->all, kernel, err));
        if (!*kernel)
            return s->found ? WM_OK : fail_none(s, err);
        wm_launch *launch = &(*kernel)->launch;
        if (!wanted || strcmp(launch->name, wanted) == 0 || has_plain_name(launch->name, wanted)) {
            if (s->selection.registers)
                launch->registers = s->selection.registers;
            if (s->selection.dynamic_shared)
                launch->dynamic_shared = s->selection.dynamic_shared;
            s->found = true;
            return WM_OK;
        }
        remember_name(s, launch->name);
        (*kernel)->close(*kernel);
        *kernel = NULL;
    }
}

static void close_source(wm_source *source)
{
    selector *s = (selector *)source;
    s->all->close(s->all);
    wm_buffer_free(&s->others);
    free(s);
}

wm_status wm_source_select(wm_source *all, const wm_selection *selection, wm_source **source,
                           wm_error *err)
{
    selector *s = malloc(sizeof *s);
    if (!s) {
        all->close(all);
        return wm_fail_memory(err);
    }
    *s = (selector){.source = {next_kernel, close_source}, .all = all, .selection = *selection};
    *source = &s->source;
    return WM_OK;
}
