#include "gen/ptx/signature/definition.h"

#include "gen/ptx/signature/tokens.h"

typedef struct {
    uint32_t line, distance;
    wm_span parameters;
} search;

static void consider(search *nearest, uint32_t first, uint32_t last, wm_span parameters)
{
    const uint32_t line = nearest->line;
    const uint32_t distance = line < first ? first - line : line > last ? line - last : 0;
    if (distance < nearest->distance)
        *nearest = (search){line, distance, parameters};
}

/* nvcc points at a definition's name, and clang at its body.
 * definition: NAME ARGUMENTS? "(" ... ")" (noexcept, requires and the like)* "{" ... "}" */
bool wm_definition_in_cuda(wm_span source, wm_span name, uint32_t line, wm_span *parameters)
{
    search nearest = {.line = line, .distance = UINT32_MAX};
    for (wm_scanner s = wm_scan(source, false); !wm_scan_done(&s);) {
        const wm_scanner first = s;
        wm_scan_next(&s);
        if (!wm_span_equal(first.token, name))
            continue;
        if (wm_scan_at(&s, "<"))
            while (!wm_scan_done(&s) && !wm_scan_at_any(&s, "( ; {"))
                wm_scan_next(&s);
        if (!wm_scan_at(&s, "("))
            continue;
        const wm_span list = wm_scan_group(&s);
        while (!wm_scan_done(&s) && !wm_scan_at_any(&s, "{ } ; ,") && !wm_span_equal(s.token, name))
            wm_scan_next(&s);
        if (wm_scan_at(&s, "{"))
            consider(&nearest, first.line, s.line, list);
    }
    *parameters = nearest.parameters;
    return nearest.distance != UINT32_MAX;
}

/* Triton can be told to give a kernel another name, so any `def` on the very line will do. */
bool wm_definition_in_python(wm_span source, wm_span name, uint32_t line, wm_span *parameters)
{
    search named = {.line = line, .distance = UINT32_MAX};
    search any = {.line = line, .distance = 1};
    for (wm_scanner s = wm_scan(source, true); !wm_scan_done(&s);) {
        if (!wm_scan_accept(&s, "def")) {
            wm_scan_next(&s);
            continue;
        }
        const wm_scanner first = s;
        wm_scan_next(&s);
        if (wm_scan_at(&s, "("))
            consider(wm_span_equal(first.token, name) ? &named : &any, first.line, first.line,
                     wm_scan_group(&s));
    }
    *parameters = named.distance != UINT32_MAX ? named.parameters : any.parameters;
    return named.distance != UINT32_MAX || !any.distance;
}
