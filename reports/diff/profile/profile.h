/* What Nsight Compute measured, as its CSV exports have it. */
#ifndef WM_REPORTS_DIFF_PROFILE_PROFILE_H
#define WM_REPORTS_DIFF_PROFILE_PROFILE_H

#include "base/text.h"

/* Whether the text holds something of Nsight Compute's, though perhaps not a table. */
bool wm_profile_sniff(wm_span text);

#endif
