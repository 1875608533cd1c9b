#include "reports/document/document.h"

#include <stdarg.h>
#include <stdlib.h>

enum { NAME_WIDTH = 64 };

void wm_doc_free(wm_document *doc)
{
    for (size_t i = 0; i < doc->blocks.count; i++) {
        free(doc->blocks.items[i].cells.items);
        wm_buffer_free(&doc->blocks.items[i].drawing.body);
    }
    free(doc->blocks.items);
    wm_arena_free(&doc->arena);
}

static const char *checked(wm_document *doc, const char *text)
{
    doc->failed |= !text;
    return text ? text : "";
}

const char *wm_doc_printf(wm_document *doc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = wm_arena_vprintf(&doc->arena, format, args);
    va_end(args);
    return checked(doc, text);
}

const char *wm_doc_take(wm_document *doc, wm_buffer *buffer)
{
    doc->failed |= buffer->failed;
    const char *text = wm_arena_text(&doc->arena, buffer->bytes, buffer->length);
    wm_buffer_free(buffer);
    return checked(doc, text);
}

const char *wm_doc_words(wm_document *doc, const char *text, size_t width, wm_cut cut)
{
    wm_buffer printable = {0};
    wm_buffer shortened = {0};
    wm_add_printable(&printable, text);
    wm_add_shortened(&shortened, wm_buffer_view(&printable), width, cut);
    doc->failed |= printable.failed;
    wm_buffer_free(&printable);
    return wm_doc_take(doc, &shortened);
}

const char *wm_doc_capitalized(wm_document *doc, const char *words)
{
    const bool is_lower = *words >= 'a' && *words <= 'z';
    return is_lower ? wm_doc_printf(doc, "%c%s", *words - 'a' + 'A', words + 1) : words;
}

const char *wm_doc_code(wm_document *doc, const char *words)
{
    return *words ? wm_doc_printf(doc, WM_CODE_MARK "%s" WM_CODE_MARK, words) : "";
}

const char *wm_doc_name(wm_document *doc, const char *name)
{
    return wm_doc_code(doc, wm_doc_words(doc, name, NAME_WIDTH, WM_CUT_MIDDLE));
}

bool wm_doc_is_new(wm_document *doc, wm_index *seen)
{
    const size_t known = seen->count;
    size_t number = 0;
    doc->failed |= !wm_index_find(seen, &number);
    return seen->count > known;
}

void wm_doc_add(wm_document *doc, wm_block_kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = checked(doc, wm_arena_vprintf(&doc->arena, format, args));
    va_end(args);
    doc->failed |= !WM_PUSH(doc->blocks, (wm_block){.kind = kind, .text = text});
}

bool wm_doc_shows_figures(const wm_document *doc)
{
    return doc->medium == WM_FOR_PAGE || doc->medium == WM_FOR_SHEET;
}

void wm_doc_figure(wm_document *doc, const char *name, const char *alt_text, wm_svg *drawing)
{
    const wm_block figure = {.kind = WM_BLOCK_FIGURE,
                             .text = wm_doc_printf(doc, "%s", alt_text),
                             .name = wm_doc_printf(doc, "%s", name),
                             .drawing = *drawing};
    const bool kept = wm_doc_shows_figures(doc) && WM_PUSH(doc->blocks, figure);
    doc->failed |= drawing->body.failed || kept != wm_doc_shows_figures(doc);
    if (!kept)
        wm_buffer_free(&drawing->body);
    *drawing = (wm_svg){0};
}

void wm_doc_row(wm_document *doc)
{
    if (!doc->blocks.count || doc->blocks.items[doc->blocks.count - 1].kind != WM_BLOCK_TABLE)
        doc->failed |= !WM_PUSH(doc->blocks, (wm_block){.kind = WM_BLOCK_TABLE});
    if (!doc->failed)
        doc->blocks.items[doc->blocks.count - 1].rows++;
}

void wm_doc_cell(wm_document *doc, const char *title, wm_cell_kind kind, const char *text)
{
    if (doc->failed)
        return;
    wm_block *table = &doc->blocks.items[doc->blocks.count - 1];
    table->columns += table->rows == 1;
    doc->failed = !WM_PUSH(table->cells, (wm_cell){title, kind, text});
}

const char *wm_doc_title(const wm_document *doc)
{
    const bool has_one = doc->blocks.count && doc->blocks.items->kind == WM_BLOCK_TITLE;
    return has_one ? doc->blocks.items->text : "warpmem";
}

const wm_cell *wm_table_cell(const wm_block *table, size_t row, size_t column)
{
    return &table->cells.items[row * table->columns + column];
}

bool wm_cell_is_number(wm_cell_kind kind)
{
    return kind == WM_CELL_NUMBER || kind == WM_CELL_SPARE;
}

bool wm_table_shows(const wm_block *table, size_t column)
{
    for (size_t row = 0; row < table->rows; row++)
        if (*wm_table_cell(table, row, column)->text)
            return true;
    return false;
}

bool wm_doc_gap_before(const wm_document *doc, size_t at)
{
    const wm_block *blocks = doc->blocks.items;
    return at > 0 && !(blocks[at].kind == WM_BLOCK_ITEM && blocks[at - 1].kind == WM_BLOCK_ITEM);
}

void wm_end_line(wm_buffer *out)
{
    while (out->length && out->bytes[out->length - 1] == ' ')
        out->length--;
    wm_buffer_text(out, "\n");
}
