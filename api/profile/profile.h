/* Reading Nsight Compute's CSV exports. */
#ifndef WM_API_PROFILE_PROFILE_H
#define WM_API_PROFILE_PROFILE_H

#include "result/profile.h"

/* Whether the text has the header of an export, or else anything that Nsight Compute writes. */
wm_status wm_profile_find_table(wm_span text, bool *found, wm_error *err);
bool wm_profile_has_signs(wm_span text);

/* `name` stands for the text in messages. Free *profile either way. */
wm_status wm_profile_parse(const char *name, wm_span text, wm_profile *profile, wm_error *err);

#endif
