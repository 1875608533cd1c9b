/* The formats of a verdict. A new one is a writer, a row here and a name in cli/check.c. */

#include "reports/check/writers.h"
#include "reports/sink.h"

static const struct {
    const char *name;
    wm_verdict_writer *write;
} formats[] = {{"text", wm_write_verdict_text},
               {"sarif", wm_write_verdict_sarif},
               {"json", wm_write_verdict_json},
               {"md", wm_write_verdict_markdown}};

static wm_status find_writer(const char *format, wm_verdict_writer **write, wm_error *err)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++) {
        *write = formats[i].write;
        if (wm_span_is(wm_span_of(format), formats[i].name))
            return WM_OK;
    }
    return wm_fail(err, WM_ERR_USAGE, "unknown format \"%.60s\"; choose text, sarif, json or md",
                   format);
}

static void fill(wm_sink *sink, wm_verdict_writer *write, const wm_verdict *verdict)
{
    wm_document doc = {.medium = WM_FOR_COMMENT};
    write(&sink->text, verdict, &doc);
    sink->text.failed |= doc.failed;
    wm_doc_free(&doc);
}

char *wm_verdict_render(const wm_verdict *verdict, const char *format, wm_error *err)
{
    wm_verdict_writer *write = NULL;
    if (find_writer(format, &write, err) != WM_OK)
        return NULL;
    wm_sink sink = {.err = err};
    fill(&sink, write, verdict);
    return wm_sink_take(&sink);
}

wm_status wm_verdict_write(const wm_verdict *verdict, const char *format, const char *path,
                           wm_error *err)
{
    wm_verdict_writer *write = NULL;
    wm_sink sink;
    WM_TRY(find_writer(format, &write, err));
    WM_TRY(wm_sink_open(&sink, path, err));
    fill(&sink, write, verdict);
    return wm_sink_close(&sink);
}
