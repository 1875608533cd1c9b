/* A file of records that only grows. Each has a checksum, so whatever a kill or a full disk leaves
 * at the end is told from a whole record, and cut off by the next run. */
#ifndef WM_API_BATCH_JOURNAL_H
#define WM_API_BATCH_JOURNAL_H

#include "base/buffer.h"
#include "base/error.h"

typedef struct {
    uint64_t sweep;    /* a digest of all that its results depend on */
    uint64_t position; /* of the configuration, perhaps with WM_JOURNAL_ADVICE */
} wm_journal_key;

/* Marks the record of a configuration's advice, which does not count as one more. */
#define WM_JOURNAL_ADVICE (UINT64_C(1) << 63)

/* Threads may call these at once. */

/* If an earlier run left this record, fills the empty `text` and sets *outcome and *found. */
wm_status wm_journal_get(wm_journal *journal, wm_journal_key key, bool *found, wm_status *outcome,
                         wm_buffer *text, wm_error *err);
wm_status wm_journal_put(wm_journal *journal, wm_journal_key key, wm_status outcome, wm_span text,
                         wm_error *err);

#endif
