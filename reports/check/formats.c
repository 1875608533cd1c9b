/* The formats of a verdict. A new one is a writer, a row here and a name in cli/check.c. */
#include <stdlib.h>
#include <string.h>

#include "base/output.h"
#include "reports/check/writers.h"

static const struct {
    const char *name;
    wm_verdict_writer *write;
} formats[] = {{"text", wm_write_verdict_text},
               {"sarif", wm_write_verdict_sarif},
               {"json", wm_write_verdict_json},
               {"md", wm_write_verdict_markdown}};

static wm_verdict_writer *writer_named(const char *name)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++)
        if (wm_span_is(wm_span_of(name), formats[i].name))
            return formats[i].write;
    return NULL;
}

char *wm_verdict_render(const wm_verdict *verdict, const char *format, wm_error *err)
{
    wm_verdict_writer *write = writer_named(format);
    if (!write) {
        wm_error_set(err, WM_ERR_USAGE, "unknown format \"%.60s\"; choose text, sarif, json or md",
                     format);
        return NULL;
    }
    wm_buffer out = {0};
    wm_document doc = {.medium = WM_FOR_COMMENT};
    write(&out, verdict, &doc);
    if (out.failed || doc.failed) {
        wm_buffer_free(&out);
        (void)wm_fail_memory(err);
    }
    wm_doc_free(&doc);
    return out.bytes;
}

wm_status wm_verdict_write(const wm_verdict *verdict, const char *format, const char *path,
                           wm_error *err)
{
    char *report = wm_verdict_render(verdict, format, err);
    wm_output *output = report ? wm_output_open(path, err) : NULL;
    const wm_status status =
        output ? wm_output_close(output, wm_output_write(output, report, strlen(report), err), err)
               : err->status;
    free(report);
    return status;
}
