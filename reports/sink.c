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

char *wm_sink_take(wm_sink *sink)
{
    if (!wm_sink_drain(sink))
        wm_buffer_free(&sink->text);
    return sink->text.bytes;
}

wm_status wm_sink_open(wm_sink *sink, const char *path, wm_error *err)
{
    *sink = (wm_sink){.output = wm_output_open(path, err), .err = err};
    return sink->output ? WM_OK : err->status;
}

wm_status wm_sink_close(wm_sink *sink)
{
    wm_sink_drain(sink);
    wm_buffer_free(&sink->text);
    return wm_output_close(sink->output, sink->status, sink->err);
}
