#include "traces/trace.h"

#include "traces/accelsim/accelsim.h"
#include "traces/csv/csv.h"
#include "traces/wmt/wmt.h"

/* First match wins, so formats with a magic number come before those guessed from text. */
static const wm_trace_format *const formats[] = {
    &wm_wmt_format, &wm_accelsim_format, &wm_csv_format, &wm_accelsim_list_format, NULL,
};

wm_status wm_trace_find_format(wm_input *input, const wm_trace_format **format, wm_error *err)
{
    wm_span head;
    WM_TRY(wm_input_peek(input, &head, err));
    const wm_trace_format *const *row = formats;
    while (*row && !(*row)->sniff(head))
        row++;
    *format = *row;
    return WM_OK;
}

wm_status wm_trace_recognise(wm_input *input, bool *recognised, wm_error *err)
{
    const wm_trace_format *format = NULL;
    WM_TRY(wm_trace_find_format(input, &format, err));
    *recognised = format != NULL;
    return WM_OK;
}

wm_status wm_trace_open(wm_input *input, wm_source **source, wm_error *err)
{
    const wm_trace_format *format = NULL;
    wm_status status = wm_trace_find_format(input, &format, err);
    if (format)
        return format->open(input, source, err);
    if (status == WM_OK)
        status = wm_fail(err, WM_ERR_INPUT,
                         "%s: this is not a trace; warpmem reads .wmt, CSV and Accel-Sim traces",
                         wm_input_name(input));
    wm_input_close(input);
    return status;
}
