#include "analyzer/advice/search.h"

wm_status wm_search_shared(wm_search *search, wm_error *err)
{
    (void)search, (void)err;
    return WM_OK;
}
