#include "analyzer/advice/search.h"

wm_status wm_search_remark(wm_search *search, wm_error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = wm_arena_vprintf(search->arena, format, args);
    va_end(args);
    return text && WM_PUSH(search->remarks, text) ? WM_OK : wm_fail_memory(err);
}
