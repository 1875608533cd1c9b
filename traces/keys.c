#include "traces/keys.h"

#include "traces/launch.h"

wm_status wm_keys_number(wm_index *keys, wm_span key, const char *what, uint32_t *number,
                         wm_error *err)
{
    size_t found = 0;
    if (!wm_index_number(keys, key, &found))
        return wm_fail_memory(err);
    *number = (uint32_t)found;
    if (found >= WM_LAUNCH_TABLE_LIMIT)
        return wm_fail(err, WM_ERR_LIMIT, "there are more than %d different %s, the limit",
                       WM_LAUNCH_TABLE_LIMIT, what);
    return WM_OK;
}
