/* The two forms of a kernel file. Each reader gives the body every whole line before any damage,
 * and names the file and the place in its error. */
#ifndef WM_TRACES_ACCELSIM_FORMS_H
#define WM_TRACES_ACCELSIM_FORMS_H

#include "traces/accelsim/body.h"

/* Raw or grouped. */
wm_status wm_accelsim_read_text(wm_input *input, wm_body *body, wm_error *err);

/* Whether a file that starts with `head` is a .tracez. */
bool wm_accelsim_is_tracez(wm_span head);
wm_status wm_accelsim_read_tracez(wm_input *input, wm_body *body, wm_error *err);

#endif
