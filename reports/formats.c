/* The formats of a report. A new one is a writer and a row here. */
#include <stdlib.h>
#include <string.h>

#include "reports/csv.h"
#include "reports/document/publish.h"
#include "reports/document/render.h"
#include "reports/explanation/explanation.h"
#include "reports/json/write.h"
#include "reports/sections/report.h"

/* A page can be longer than what a terminal should show. */
enum { LAUNCHES_IN_TEXT = 3, LAUNCHES_ON_A_PAGE = 10 };
/* GitHub takes this many characters. */
enum { COMMENT_BYTES = 65536 };

static void write_json(wm_sink *sink, const wm_result *result)
{
    if (result->view == WM_VIEW_EXPLANATION)
        wm_write_explanation_json(sink, result);
    else
        wm_write_json(sink, result);
}

typedef struct {
    const char *name;
    const char *other_name;                                /* like the name, also a file's ending */
    void (*write)(wm_sink *sink, const wm_result *result); /* NULL for a document */
} report_format;

static const report_format formats[] = {
    {"text", "txt", NULL},
    {"json", "json", write_json},
    {"csv", "csv", wm_write_csv_report},
    {"md", "markdown", NULL},
    {"html", "htm", NULL},
    {"svg", "svg", NULL},
    {"summary-csv", "summary-csv", wm_write_csv_summary},
};

static const report_format *format_named(const char *name)
{
    const wm_span word = wm_span_of(name);
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++)
        if (wm_span_is(word, formats[i].name) || wm_span_is(word, formats[i].other_name))
            return &formats[i];
    return NULL;
}

const char *wm_format_for_path(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    const report_format *format = dot ? format_named(dot + 1) : NULL;
    return format ? format->name : "text";
}

wm_status wm_check_format(const char *format, wm_error *err)
{
    if (format_named(format))
        return WM_OK;
    wm_error_set(err, WM_ERR_USAGE, "unknown format \"%.*s\"; choose ",
                 WM_SPAN_ARGS(wm_span_of(format)));
    for (size_t i = 0; i < WM_ARRAY_LEN(formats); i++) {
        const char *joint = i + 1 < WM_ARRAY_LEN(formats) ? ", " : " or ";
        wm_error_set(err, WM_ERR_USAGE, "%s%s%s", err->message, i ? joint : "", formats[i].name);
    }
    return WM_ERR_USAGE;
}

static bool fits_in_comment(const wm_document *doc)
{
    wm_buffer text = {0};
    wm_render_markdown(&text, doc);
    const bool fits = text.length <= COMMENT_BYTES;
    wm_buffer_free(&text);
    return fits;
}

/* A comment has details for fewer launches if it would be too long. */
static wm_document describe(const wm_result *result, const char *format, const char *path)
{
    for (size_t launches = LAUNCHES_ON_A_PAGE;; launches /= 2) {
        wm_document doc = wm_doc_for(format, path);
        wm_describe_result(&doc, result,
                           doc.medium == WM_FOR_TERMINAL ? LAUNCHES_IN_TEXT : launches);
        if (doc.medium != WM_FOR_COMMENT || launches == 1 || doc.failed || fits_in_comment(&doc))
            return doc;
        wm_doc_free(&doc);
    }
}

void wm_text_free(char *text)
{
    free(text);
}

char *wm_result_render(const wm_result *result, const char *format, wm_error *err)
{
    if (wm_check_format(format, err) != WM_OK)
        return NULL;
    if (!format_named(format)->write) {
        wm_document doc = describe(result, format, NULL);
        return wm_doc_render(&doc, format, err);
    }
    wm_sink sink = {.err = err};
    format_named(format)->write(&sink, result);
    return wm_sink_take(&sink);
}

wm_status wm_result_write(const wm_result *result, const char *format, const char *path,
                          wm_error *err)
{
    WM_TRY(wm_check_format(format, err));
    if (!format_named(format)->write) {
        wm_document doc = describe(result, format, path);
        return wm_doc_write(&doc, format, path, err);
    }
    wm_sink sink;
    WM_TRY(wm_sink_open(&sink, path, err));
    format_named(format)->write(&sink, result);
    return wm_sink_close(&sink);
}
