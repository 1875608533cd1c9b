/* A page's Content-Security-Policy. */
#ifndef WM_REPORTS_POLICY_H
#define WM_REPORTS_POLICY_H

#include "base/buffer.h"

/* Appends a policy that allows this one style sheet and this one script, and nothing else. */
void wm_add_policy(wm_buffer *out, const char *style, const char *script);

#endif
