#include "reports/json/advice.h"

json_t *wm_json_advice(const wm_gpu_result *gpu, const wm_advice *advice)
{
    (void)gpu, (void)advice;
    return json_null();
}

const wm_advice *wm_read_advice(wm_json_cursor at)
{
    (void)at;
    return NULL;
}
