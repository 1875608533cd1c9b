/* Names are compared exactly, so a slip of the hand makes a second kernel or site. This finds the
 * likely ones. */
#ifndef WM_TRACES_CSV_LOOKALIKE_H
#define WM_TRACES_CSV_LOOKALIKE_H

#include "base/buffer.h"
#include "base/vector.h"
#include "traces/keys.h"

/* A zeroed one is empty. */
typedef struct {
    wm_index looks;
    WM_VECTOR(const char *) first_names; /* by look */
    wm_buffer look;
} wm_lookalikes;

/* Adds a name, which must last. If an earlier one differs from it only in letter case, in accents,
 * in full-width forms or by a full stop at its end, sets *earlier to that one. */
wm_status wm_lookalikes_add(wm_lookalikes *names, const char *name, const char **earlier,
                            wm_error *err);
void wm_lookalikes_free(wm_lookalikes *names);

#endif
