#include "reports/sink.h"

bool wm_sink_drain(wm_sink *sink)
{
    if (sink->status == WM_OK && sink->text.failed)
        sink->status = wm_fail_memory(sink->err);
    if (sink->output) {
        if (sink->status == WM_OK)
            sink->status =
                wm_output_write(sink->output, sink->text.bytes, sink->text.length, sink->err);
        wm_buffer_clear(&sink->text);
    }
    return sink->status == WM_OK;
}
