/* An option of wm_options_set. Each file of options lists its own, ending in a zeroed row. */
#ifndef WM_API_OPTION_ROW_H
#define WM_API_OPTION_ROW_H

#include "base/error.h"
#include "base/text.h"

typedef wm_status wm_option_setter(wm_options *options, const char *text, wm_error *err);

/* A row's traits. */
enum {
    WM_NEEDS_VALUE = 1,
    WM_UNRECORDED = 2, /* it cannot change a result, so the result's command leaves it out */
    WM_MAY_HAVE_VALUE = 4
};

typedef struct {
    const char *flag;
    wm_option_setter *set;
    uint32_t traits;
} wm_option_row;

extern const wm_option_row wm_launch_option_rows[], wm_param_option_rows[], wm_replay_option_rows[],
    wm_trace_option_rows[], wm_record_option_rows[], wm_explain_option_rows[],
    wm_check_option_rows[], wm_batch_option_rows[];
/* A row for each side, in their order. */
extern const wm_option_row wm_diff_option_rows[];

/* ---- option_values.c ---- */

wm_status wm_option_count(const char *text, uint64_t least, uint64_t most, uint64_t *count,
                          wm_error *err);
wm_status wm_option_small_count(const char *text, uint32_t least, uint32_t most, uint32_t *count,
                                wm_error *err);
/* Copies the text into the options' arena. */
wm_status wm_option_text(wm_options *options, wm_span text, const char **kept, wm_error *err);

#endif
