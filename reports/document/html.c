/* A document as one page that needs no other file. Its style and its script are in page/. */
#include "base/embedded.h"
#include "reports/document/plain.h"
#include "reports/document/policy.h"
#include "reports/document/render.h"

extern const wm_embedded_file wm_page_parts[];

static void add_escaped(wm_buffer *out, char c)
{
    if (c == '<' || c == '>' || c == '&')
        wm_buffer_printf(out, "&#%d;", c);
    else if (c == '\n')
        wm_end_line(out);
    else
        wm_buffer_add(out, &c, 1);
}

static void add_inline(wm_buffer *out, const char *text)
{
    bool in_code = false;
    bool in_strong = false;
    for (; *text; text++) {
        if (*text == *WM_CODE_MARK) {
            wm_buffer_text(out, in_code ? "</code>" : "<code>");
            in_code = !in_code;
        } else if (*text == *WM_STRONG_MARK) {
            wm_buffer_text(out, in_strong ? "</strong>" : "<strong>");
            in_strong = !in_strong;
        } else {
            add_escaped(out, *text);
        }
    }
}

static void add_element(wm_buffer *out, const char *tag, const char *attributes, const char *text)
{
    wm_buffer_printf(out, "<%s%s>", tag, attributes);
    add_inline(out, text);
    wm_buffer_printf(out, "</%s>", tag);
}

static void add_row(wm_buffer *out, const wm_block *table, size_t row, bool titles)
{
    wm_buffer_text(out, "<tr>");
    for (size_t i = 0; i < table->columns; i++) {
        const wm_cell *cell = wm_table_cell(table, row, i);
        const char *attributes = wm_cell_is_number(cell->kind)  ? " class=\"number\""
                                 : cell->kind == WM_CELL_SOURCE ? " class=\"source\""
                                                                : "";
        if (wm_table_shows(table, i))
            add_element(out, titles ? "th" : "td", attributes, titles ? cell->title : cell->text);
    }
    wm_buffer_text(out, "</tr>\n");
}

/* A row with no first cell and no source goes on from the one above. */
static bool starts_group(const wm_block *table, size_t row)
{
    bool is_first = true;
    for (size_t i = 0; i < table->columns; i++) {
        const wm_cell *cell = wm_table_cell(table, row, i);
        if (*cell->text && (is_first || cell->kind == WM_CELL_SOURCE))
            return true;
        is_first = is_first && !wm_table_shows(table, i);
    }
    return false;
}

static void add_table(wm_buffer *out, const wm_block *table)
{
    wm_buffer_text(out, "<div class=\"table\"><table>\n<thead>");
    add_row(out, table, 0, true);
    wm_buffer_text(out, "</thead>\n<tbody>");
    for (size_t row = 0; row < table->rows; row++) {
        if (row && starts_group(table, row))
            wm_buffer_text(out, "</tbody>\n<tbody>");
        add_row(out, table, row, false);
    }
    wm_buffer_text(out, "</tbody>\n</table></div>");
}

static bool is_item(const wm_document *doc, size_t at)
{
    return at < doc->blocks.count && doc->blocks.items[at].kind == WM_BLOCK_ITEM;
}

static void add_block(wm_buffer *out, const wm_document *doc, size_t at)
{
    const wm_block *block = &doc->blocks.items[at];
    switch (block->kind) {
    case WM_BLOCK_TITLE:
        add_element(out, "h1", "", block->text);
        break;
    case WM_BLOCK_HEADING:
        add_element(out, "h2", "", block->text);
        break;
    case WM_BLOCK_PARAGRAPH:
        add_element(out, "p", "", block->text);
        break;
    case WM_BLOCK_ITEM:
        wm_buffer_text(out, at && is_item(doc, at - 1) ? "" : "<ul>\n");
        add_element(out, "li", "", block->text);
        wm_buffer_text(out, is_item(doc, at + 1) ? "" : "\n</ul>");
        break;
    case WM_BLOCK_SOURCE:
    case WM_BLOCK_PYTHON:
    case WM_BLOCK_CODE:
    case WM_BLOCK_COMMAND:
    case WM_BLOCK_PICTURE:
        wm_buffer_text(out, "<pre>");
        add_element(out, "code", "", block->text);
        wm_buffer_text(out, "</pre>");
        break;
    case WM_BLOCK_FIGURE:
        wm_buffer_text(out, "<figure>");
        wm_svg_write_inline(&block->drawing, block->text, out);
        wm_buffer_text(out, "</figure>");
        break;
    case WM_BLOCK_TABLE:
        add_table(out, block);
        break;
    }
    wm_buffer_text(out, "\n");
}

static void add_head(wm_buffer *out, const char *title, const char *script)
{
    wm_buffer style = {0};
    wm_buffer_text(&style, wm_embedded_find(wm_page_parts, "page.css")->text);
    wm_svg_add_styles(&style);
    wm_buffer_text(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                        "<meta http-equiv=\"Content-Security-Policy\" content=\"");
    wm_add_policy(out, wm_buffer_view(&style), script);
    wm_buffer_text(
        out, "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    add_element(out, "title", "", title);
    wm_buffer_printf(out, "\n<style>%s</style>\n</head>\n", wm_buffer_view(&style));
    out->failed |= style.failed;
    wm_buffer_free(&style);
}

void wm_render_html(wm_buffer *out, const wm_document *doc)
{
    const char *script = wm_embedded_find(wm_page_parts, "sort.js")->text;
    wm_buffer scratch = {0};
    add_head(out, wm_plain_text(&scratch, wm_doc_title(doc)), script);
    wm_buffer_text(out, "<body>\n<main>\n");
    for (size_t i = 0; i < doc->blocks.count; i++)
        add_block(out, doc, i);
    wm_buffer_printf(out, "</main>\n<script>%s</script>\n</body>\n</html>\n", script);
    out->failed |= scratch.failed;
    wm_buffer_free(&scratch);
}
