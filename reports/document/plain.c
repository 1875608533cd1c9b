#include "reports/document/plain.h"

#include <string.h>

#include "reports/document/render.h"

enum { CODE_INDENT = 4 };

const char *wm_plain_text(wm_buffer *scratch, const char *text)
{
    wm_buffer_clear(scratch);
    while (*text) {
        const size_t length = strcspn(text, WM_CODE_MARK WM_STRONG_MARK);
        wm_buffer_add(scratch, text, length);
        text += length + (text[length] != '\0');
    }
    return wm_buffer_view(scratch);
}

size_t wm_break_at_space(const char *text, size_t fitting)
{
    size_t length = fitting;
    while (length && text[length] && text[length] != ' ')
        length--;
    return length ? length : fitting;
}

static size_t line_length(const char *text, size_t width)
{
    return wm_break_at_space(text, wm_fitting_length(text, width));
}

static void add_wrapped(wm_buffer *out, const char *bullet, const char *text)
{
    const size_t indent = strlen(bullet);
    wm_buffer_text(out, bullet);
    for (;;) {
        const size_t length = line_length(text, WM_PAGE_WIDTH - indent);
        wm_buffer_add(out, text, length);
        wm_end_line(out);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        wm_buffer_repeat(out, ' ', indent);
    }
}

void wm_plain_code(wm_buffer *out, const char *text, size_t column)
{
    const size_t width = WM_PAGE_WIDTH - column;
    size_t length = line_length(text, width);
    if (text[length] && length < width / 2)
        length = wm_fitting_length(text, width);
    wm_buffer_add(out, text, length);
    wm_end_line(out);
    text += length + strspn(text + length, " ");
    if (!*text)
        return;
    wm_buffer_repeat(out, ' ', column + CODE_INDENT);
    wm_add_shortened(out, text, width - CODE_INDENT, WM_CUT_END);
    wm_end_line(out);
}

static void add_indented(wm_buffer *out, const char *text)
{
    wm_span rest = wm_span_of(text);
    for (wm_span line; wm_span_split(&rest, "\n", &line);) {
        wm_buffer_repeat(out, ' ', CODE_INDENT);
        wm_buffer_add(out, line.start, line.length);
        wm_end_line(out);
    }
}

static void add_heading(wm_buffer *out, const char *text, char underline)
{
    add_wrapped(out, "", text);
    const size_t width = wm_text_width(text);
    wm_buffer_repeat(out, underline, WM_MIN(width, (size_t)WM_PAGE_WIDTH));
    wm_end_line(out);
}

static void add_block(wm_buffer *out, const wm_block *block, wm_buffer *scratch)
{
    switch (block->kind) {
    case WM_BLOCK_TITLE:
        add_heading(out, wm_plain_text(scratch, block->text), '=');
        break;
    case WM_BLOCK_HEADING:
        add_heading(out, wm_plain_text(scratch, block->text), '-');
        break;
    case WM_BLOCK_PARAGRAPH:
        add_wrapped(out, "", wm_plain_text(scratch, block->text));
        break;
    case WM_BLOCK_ITEM:
        add_wrapped(out, "- ", wm_plain_text(scratch, block->text));
        break;
    case WM_BLOCK_SOURCE:
    case WM_BLOCK_PYTHON:
        wm_buffer_repeat(out, ' ', CODE_INDENT);
        wm_plain_code(out, block->text, CODE_INDENT);
        break;
    case WM_BLOCK_CODE:
        add_indented(out, block->text);
        break;
    case WM_BLOCK_FIGURE:
        break;
    case WM_BLOCK_PICTURE:
    case WM_BLOCK_COMMAND:
        /* Not indented, since a quoted word can go on in the next line. */
        wm_buffer_text(out, block->text);
        wm_end_line(out);
        break;
    case WM_BLOCK_TABLE:
        wm_plain_table(out, block);
        break;
    }
}

void wm_render_text(wm_buffer *out, const wm_document *doc)
{
    wm_buffer scratch = {0};
    for (size_t i = 0; i < doc->blocks.count; i++) {
        wm_buffer_repeat(out, '\n', wm_doc_gap_before(doc, i));
        add_block(out, &doc->blocks.items[i], &scratch);
    }
    out->failed |= scratch.failed;
    wm_buffer_free(&scratch);
}
