#include "gen/ptx/parse/title.h"

#include "gen/ptx/parse/lexer.h"

size_t wm_ptx_title_length(wm_span text)
{
    wm_span rest = wm_span_trim(text);
    wm_span title;
    if (!rest.length || rest.start[0] == '.' || rest.start[0] == '/' ||
        !wm_span_split(&rest, "\n", &title) || !rest.start)
        return 0;
    wm_ptx_lexer below = wm_ptx_lexer_start(rest);
    return wm_span_equal(wm_ptx_lexer_next(&below).text, wm_span_of(".version"))
               ? (size_t)(title.start - text.start) + title.length
               : 0;
}
