/* Numbers the entries of a launch's tables, within their limit. */
#ifndef WM_TRACES_KEYS_H
#define WM_TRACES_KEYS_H

#include "base/error.h"
#include "base/index.h"

/* As wm_index_number, for at most WM_LAUNCH_TABLE_LIMIT keys. `what` names them in the message. */
wm_status wm_keys_number(wm_index *keys, wm_span key, const char *what, uint32_t *number,
                         wm_error *err);

#endif
