#include "reports/json/request.h"

json_t *wm_json_request(const wm_gpu_result *gpu, const wm_site_result *site)
{
    (void)gpu, (void)site;
    return json_null();
}

const wm_request *wm_read_request(wm_json_cursor at)
{
    (void)at;
    return NULL;
}
