/* One kernel file, in any of its forms, as a launch. */
#include "traces/accelsim/forms.h"
#include "traces/accelsim/header.h"
#include "traces/lines.h"
#include "traces/salvage.h"

/* With the header, a launch is whole enough to keep. */
static wm_status read_launch(wm_input *input, wm_body *body, wm_error *err)
{
    wm_span head;
    WM_TRY(wm_input_peek(input, &head, err));
    if (!head.length)
        return wm_fail(err, WM_ERR_INPUT, "%s: the file is empty", wm_input_name(input));
    const wm_status status = wm_accelsim_is_tracez(head) ? wm_accelsim_read_tracez(input, body, err)
                                                         : wm_accelsim_read_text(input, body, err);
    if (!body->relay)
        return status;
    if (wm_body_settle(body, err) != WM_OK)
        return wm_error_blame(err, "%s: ", wm_input_name(input));
    if (status != WM_OK)
        WM_TRY(wm_salvage_launch(wm_input_salvage(input), &body->import->launch, err));
    return wm_body_end(body, err);
}

wm_status wm_accelsim_read(wm_input *input, const wm_accelsim_copies *copies, wm_kernel **kernel,
                           wm_error *err)
{
    wm_import *import = wm_import_new(WM_SPOOL_MEMORY, err);
    wm_body *body = import ? wm_body_new(import, copies, wm_input_jobs(input)) : NULL;
    wm_status status = body ? read_launch(input, body, err) : wm_fail_memory(err);
    wm_input_close(input);
    if (status == WM_OK)
        status = wm_import_finish(import, kernel, err);
    else
        wm_import_free(import);
    wm_body_free(body);
    return status;
}

static bool sniff_kernel(wm_span head)
{
    return wm_any_line(head, wm_accelsim_is_header_line);
}

static wm_status open_kernel(wm_input *input, wm_source **source, wm_error *err)
{
    wm_kernel *kernel = NULL;
    WM_TRY(wm_accelsim_read(input, &(wm_accelsim_copies){0}, &kernel, err));
    return wm_source_of_kernel(kernel, source, err);
}

const wm_trace_format wm_accelsim_format = {
    .name = "Accel-Sim", .sniff = sniff_kernel, .open = open_kernel};
