#include <string.h>

#include "reports/document/render.h"

/* A fence must be longer than any run of backticks inside it. */
static size_t fence_length(const char *text, size_t length)
{
    size_t longest = 0;
    size_t run = 0;
    for (size_t i = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        longest = WM_MAX(longest, run);
    }
    return longest + 1;
}

static void add_code_span(wm_buffer *out, const char *text, size_t length, bool in_table)
{
    const size_t fence = fence_length(text, length);
    /* A reader strips one space from each end, if both have one. */
    const bool padded = fence > 1 || text[0] == ' ';
    wm_buffer_repeat(out, '`', fence);
    wm_buffer_repeat(out, ' ', padded);
    for (size_t i = 0; i < length; i++) {
        /* A table is split into cells before code is recognised. */
        wm_buffer_repeat(out, '\\', in_table && text[i] == '|');
        wm_buffer_add(out, &text[i], 1);
    }
    wm_buffer_repeat(out, ' ', padded);
    wm_buffer_repeat(out, '`', fence);
}

static bool is_alphanumeric(char c)
{
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool needs_escape(const char *text, size_t at)
{
    switch (text[at]) {
    case '_': /* means nothing inside a word */
        return !(at && is_alphanumeric(text[at - 1]) && is_alphanumeric(text[at + 1]));
    case '#': /* would be dropped from the end of a heading */
        return at > 0;
    case ':': /* "http://" and "www." would start links */
        return text[at + 1] == '/';
    case '.':
        return at >= 3 && strncmp(&text[at - 3], "www", 3) == 0;
    default:
        return strchr("\\`*[]<>|~&$", text[at]) != NULL;
    }
}

static void add_inline(wm_buffer *out, const char *text, bool in_table)
{
    for (size_t at = 0; text[at]; at++) {
        if (text[at] == *WM_CODE_MARK) {
            const size_t length = strcspn(&text[at + 1], WM_CODE_MARK);
            add_code_span(out, &text[at + 1], length, in_table);
            at += length + 1;
        } else if (text[at] == *WM_STRONG_MARK) {
            wm_buffer_text(out, "**");
        } else if (text[at] == '\n') {
            wm_buffer_repeat(out, ' ', text[at + 1] != '/');
        } else {
            wm_buffer_repeat(out, '\\', needs_escape(text, at));
            wm_buffer_add(out, &text[at], 1);
            /* No backslash stops a mention or an e-mail's link, but an invisible word joiner does.
             */
            wm_buffer_text(out, text[at] == '@' ? "&#8288;" : "");
        }
    }
}

static void add_fenced(wm_buffer *out, const char *language, const char *text)
{
    const size_t needed = fence_length(text, strlen(text));
    const size_t fence = WM_MAX(needed, 3);
    wm_buffer_repeat(out, '`', fence);
    wm_buffer_printf(out, "%s\n%s", language, text);
    wm_end_line(out);
    wm_buffer_repeat(out, '`', fence);
    wm_buffer_text(out, "\n");
}

typedef enum { TITLES, ALIGNMENTS, TEXTS } row_part;

static void add_row(wm_buffer *out, const wm_block *table, size_t row, row_part part)
{
    for (size_t i = 0; i < table->columns; i++) {
        const wm_cell *cell = wm_table_cell(table, row, i);
        if (!wm_table_shows(table, i))
            continue;
        wm_buffer_text(out, "| ");
        if (part == ALIGNMENTS)
            wm_buffer_text(out, wm_cell_is_number(cell->kind) ? "--:" : ":--");
        else
            add_inline(out, part == TITLES ? cell->title : cell->text, true);
        wm_buffer_text(out, " ");
    }
    wm_buffer_text(out, "|\n");
}

/* At the start of a line, "#", "-", "+" and "1." would begin a heading, a list or a rule. */
static void add_line(wm_buffer *out, const char *marker, const char *text)
{
    text += strspn(text, " ");
    const size_t digits = strspn(text, "0123456789");
    const char *sign = text + digits;
    const bool begins_block =
        *sign && (digits ? strchr(".)", *sign) && strchr(" ", sign[1]) : !!strchr("#-+", *sign));
    wm_buffer_text(out, marker);
    if (begins_block) {
        wm_buffer_printf(out, "%.*s\\", (int)digits, text);
        text = sign;
    }
    add_inline(out, text, false);
    wm_end_line(out);
}

static void add_image(wm_buffer *out, const wm_block *figure)
{
    wm_buffer_text(out, "![");
    add_inline(out, figure->text, false);
    wm_buffer_text(out, "](");
    for (const char *at = figure->file; *at; at++)
        if (is_alphanumeric(*at) || strchr("-._", *at))
            wm_buffer_add(out, at, 1);
        else
            wm_buffer_printf(out, "%%%02X", (unsigned char)*at);
    wm_buffer_text(out, ")\n");
}

static void add_block(wm_buffer *out, const wm_block *block)
{
    switch (block->kind) {
    case WM_BLOCK_TITLE:
        add_line(out, "# ", block->text);
        break;
    case WM_BLOCK_HEADING:
        add_line(out, "## ", block->text);
        break;
    case WM_BLOCK_PARAGRAPH:
        add_line(out, "", block->text);
        break;
    case WM_BLOCK_ITEM:
        add_line(out, "- ", block->text);
        break;
    case WM_BLOCK_SOURCE:
    case WM_BLOCK_CODE:
        add_fenced(out, "c", block->text);
        break;
    case WM_BLOCK_PYTHON:
        add_fenced(out, "python", block->text);
        break;
    case WM_BLOCK_COMMAND:
        add_fenced(out, "sh", block->text);
        break;
    case WM_BLOCK_PICTURE:
        add_fenced(out, "text", block->text);
        break;
    case WM_BLOCK_FIGURE:
        if (block->file)
            add_image(out, block);
        break;
    case WM_BLOCK_TABLE:
        add_row(out, block, 0, TITLES);
        add_row(out, block, 0, ALIGNMENTS);
        for (size_t row = 0; row < block->rows; row++)
            add_row(out, block, row, TEXTS);
        break;
    }
}

void wm_render_markdown(wm_buffer *out, const wm_document *doc)
{
    for (size_t i = 0; i < doc->blocks.count; i++) {
        wm_buffer_repeat(out, '\n', wm_doc_gap_before(doc, i));
        add_block(out, &doc->blocks.items[i]);
    }
}
