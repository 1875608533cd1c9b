/* The kernel that a finished spool becomes. */
#ifndef WM_TRACES_SPOOL_REPLAY_H
#define WM_TRACES_SPOOL_REPLAY_H

#include "traces/source.h"
#include "traces/spool/codec.h"
#include "traces/spool/layout.h"

/* On success it takes over all three, and leaves them empty. The layout must be sealed. */
wm_status wm_replay_kernel(wm_launch *launch, wm_codebook *book, wm_spool_layout *layout,
                           wm_kernel **kernel, wm_error *err);

#endif
