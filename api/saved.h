/* Opens saved results. Files come in as traces do, so they may be compressed or UTF-16. */
#ifndef WM_API_SAVED_H
#define WM_API_SAVED_H

#include "traces/input.h"

/* Of a saved result or a profile. Reading takes several times a file's size in memory. */
enum { WM_LARGEST_SAVED_FILE = 1 << 30 };

/* Reads the whole input, and leaves it open. */
wm_result *wm_read_saved_input(wm_input *input, wm_error *err);

#endif
