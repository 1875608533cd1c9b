/* A diff in a format that is chosen by name. */
#include "reports/diff/page.h"
#include "reports/document/publish.h"

typedef void data_writer(wm_sink *sink, const wm_diff *diff);

static data_writer *writer_of(const char *format)
{
    const wm_span name = wm_span_of(format);
    return wm_span_is(name, "json")  ? wm_write_diff_json
           : wm_span_is(name, "csv") ? wm_write_diff_csv
                                     : NULL;
}

static wm_status describe(const wm_diff *diff, const char *format, const char *path,
                          wm_document *doc, wm_error *err)
{
    const wm_span name = wm_span_of(format);
    if (!wm_span_is(name, "text") && !wm_span_is(name, "md") && !wm_span_is(name, "html"))
        return wm_fail(err, WM_ERR_USAGE,
                       "a diff has no format \"%.60s\"; choose text, md, html, json or csv",
                       format);
    *doc = wm_doc_for(format, path);
    wm_describe_diff(doc, diff);
    return WM_OK;
}

char *wm_diff_render(const wm_diff *diff, const char *format, wm_error *err)
{
    wm_document doc;
    if (!writer_of(format))
        return describe(diff, format, NULL, &doc, err) == WM_OK ? wm_doc_render(&doc, format, err)
                                                                : NULL;
    wm_sink sink = {.err = err};
    writer_of(format)(&sink, diff);
    return wm_sink_take(&sink);
}

wm_status wm_diff_write(const wm_diff *diff, const char *format, const char *path, wm_error *err)
{
    wm_document doc;
    if (!writer_of(format)) {
        WM_TRY(describe(diff, format, path, &doc, err));
        return wm_doc_write(&doc, format, path, err);
    }
    wm_sink sink;
    WM_TRY(wm_sink_open(&sink, path, err));
    writer_of(format)(&sink, diff);
    return wm_sink_close(&sink);
}
