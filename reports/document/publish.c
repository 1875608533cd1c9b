#include "reports/document/publish.h"

#include "reports/document/plot_files.h"
#include "reports/document/render.h"

typedef struct {
    const char *name, *other_name;
    wm_medium medium;
    void (*render)(wm_buffer *out, const wm_document *doc);
} document_format;

static const document_format formats[] = {
    {"text", "txt", WM_FOR_TERMINAL, wm_render_text},
    {"md", "markdown", WM_FOR_COMMENT, wm_render_markdown},
    {"html", "htm", WM_FOR_PAGE, wm_render_html},
    {"svg", "svg", WM_FOR_SHEET, wm_render_sheet},
};

static const document_format *format_named(const char *name)
{
    for (const document_format *f = formats; f < formats + WM_ARRAY_LEN(formats); f++)
        if (wm_span_is(wm_span_of(name), f->name) || wm_span_is(wm_span_of(name), f->other_name))
            return f;
    return NULL;
}

static bool has_plot_files(const document_format *format, const char *path)
{
    return format && format->medium == WM_FOR_COMMENT && wm_is_file_path(path);
}

wm_document wm_doc_for(const char *format, const char *path)
{
    const document_format *found = format_named(format);
    if (has_plot_files(found, path))
        return (wm_document){.medium = WM_FOR_PAGE};
    return (wm_document){.medium = found ? found->medium : WM_FOR_TERMINAL};
}

static bool has_figure(const wm_document *doc)
{
    for (size_t i = 0; i < doc->blocks.count; i++)
        if (doc->blocks.items[i].kind == WM_BLOCK_FIGURE)
            return true;
    return false;
}

static wm_status render(const wm_document *doc, const char *name, wm_buffer *out, wm_error *err)
{
    const document_format *format = format_named(name);
    if (!format)
        return wm_fail(err, WM_ERR_USAGE,
                       "this report has no format \"%.*s\"; choose text, md, html or svg",
                       WM_SPAN_ARGS(wm_span_of(name)));
    if (doc->failed)
        return wm_fail_memory(err);
    if (format->medium == WM_FOR_SHEET && !has_figure(doc))
        return wm_fail(err, WM_ERR_USAGE,
                       "svg: this report has nothing to draw; choose text, md or html");
    wm_buffer_text(out, "");
    format->render(out, doc);
    return out->failed ? wm_fail_memory(err) : WM_OK;
}

char *wm_doc_render(wm_document *doc, const char *format, wm_error *err)
{
    wm_buffer text = {0};
    if (render(doc, format, &text, err) != WM_OK)
        wm_buffer_free(&text);
    wm_doc_free(doc);
    return text.bytes;
}

static wm_status write_drafts(wm_document *doc, const char *format, const char *path,
                              wm_drafts *drafts, wm_error *err)
{
    if (has_plot_files(format_named(format), path))
        WM_TRY(wm_draft_plots(doc, path, drafts, err));
    wm_buffer text = {0};
    wm_status status = render(doc, format, &text, err);
    if (status == WM_OK)
        status = wm_drafts_add(drafts, path, &text, err);
    wm_buffer_free(&text);
    return status;
}

wm_status wm_doc_write(wm_document *doc, const char *format, const char *path, wm_error *err)
{
    wm_drafts drafts = {0};
    const wm_status status = write_drafts(doc, format, path, &drafts, err);
    wm_doc_free(doc);
    return wm_drafts_close(&drafts, status, err);
}
