#ifndef WM_RESULT_REQUEST_H
#define WM_RESULT_REQUEST_H

#include "base/terms.h"

/* One warp's request at a site. */
typedef struct {
    uint32_t mask;
} wm_request;

typedef struct wm_explanation wm_explanation;

#endif
