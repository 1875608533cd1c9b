/* A report as headings, paragraphs, lists, tables and code, which each renderer lays out its way.
 *
 * A zeroed document is empty. Running out of memory is remembered in `failed`, and texts are then
 * "", so a report is put together with no checks on the way. */
#ifndef WM_REPORTS_DOCUMENT_H
#define WM_REPORTS_DOCUMENT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/index.h"
#include "base/unicode.h"
#include "base/vector.h"
#include "reports/svg/svg.h"

enum { WM_PAGE_WIDTH = 100 };

/* Marks around a piece of a text. They are control characters, which users' text loses on its way
 * in through wm_doc_words and wm_doc_name, so it can never hold markup. */
#define WM_CODE_MARK "\001"
#define WM_STRONG_MARK "\002"
#define WM_STRONG(text) WM_STRONG_MARK text WM_STRONG_MARK

typedef enum {
    WM_BLOCK_TITLE,
    WM_BLOCK_HEADING,
    WM_BLOCK_PARAGRAPH,
    WM_BLOCK_ITEM,    /* of a list */
    WM_BLOCK_SOURCE,  /* one line of C, which may be shortened */
    WM_BLOCK_PYTHON,  /* the same in Python */
    WM_BLOCK_CODE,    /* lines of C to paste, never shortened; each must be printable */
    WM_BLOCK_COMMAND, /* lines for a shell, to be shown exactly as they are */
    WM_BLOCK_PICTURE, /* lines of our own ASCII, the same */
    WM_BLOCK_FIGURE,  /* a drawing; its text says what it shows, for those who cannot see it */
    WM_BLOCK_TABLE
} wm_block_kind;

typedef enum {
    WM_CELL_NUMBER, /* aligned right */
    WM_CELL_LABEL,
    WM_CELL_NAME,   /* may lose its middle */
    WM_CELL_SOURCE, /* in plain text it runs on over the later columns, whose cells go below it */
    WM_CELL_SPARE,  /* a number whose column is left out if the table would have to be split */
    WM_CELL_EXTRA   /* its column may be left out */
} wm_cell_kind;

typedef struct {
    const char *title; /* of its column; a newline in it marks where it can break */
    wm_cell_kind kind;
    const char *text;
} wm_cell;

typedef struct {
    wm_block_kind kind;
    const char *text;
    size_t rows, columns;
    WM_VECTOR(wm_cell) cells; /* row by row */
    const char *name, *file;  /* a figure's; it has a file once it is written beside Markdown */
    wm_svg drawing;
} wm_block;

/* Where a document will be read, which decides how much is worth putting in it. */
typedef enum {
    WM_FOR_TERMINAL, /* plain text */
    WM_FOR_COMMENT,  /* Markdown with no files beside it */
    WM_FOR_PAGE,     /* Markdown in a file, or HTML */
    WM_FOR_SHEET     /* SVG, which has the figures alone */
} wm_medium;

typedef struct {
    wm_medium medium;
    WM_VECTOR(wm_block) blocks;
    wm_arena arena;
    bool failed;
} wm_document;

void wm_doc_free(wm_document *doc);
/* Ends the index's key, and tells whether this is the first time that it is seen. */
bool wm_doc_is_new(wm_document *doc, wm_index *seen);

/* ---- Texts, which live as long as the document ---- */

const char *wm_doc_printf(wm_document *doc, const char *format, ...) WM_PRINTF(2, 3);
/* Takes the buffer's text, and releases the buffer. */
const char *wm_doc_take(wm_document *doc, wm_buffer *buffer);
/* A user's text, made printable and at most `width` columns wide. */
const char *wm_doc_words(wm_document *doc, const char *text, size_t width, wm_cut cut);
const char *wm_doc_capitalized(wm_document *doc, const char *words);
/* Marks such words as code. "" stays "". */
const char *wm_doc_code(wm_document *doc, const char *words);
/* A user's name for something, as code. */
const char *wm_doc_name(wm_document *doc, const char *name);

/* ---- Blocks ---- */

void wm_doc_add(wm_document *doc, wm_block_kind kind, const char *format, ...) WM_PRINTF(3, 4);

/* If not, a section need not draw, and may give a WM_BLOCK_PICTURE instead. */
bool wm_doc_shows_figures(const wm_document *doc);
/* Adds the drawing if figures are shown, and in any case releases it. `name` is a few words of
 * ours, such as "bank-map", for the name of its file; those that recur are numbered. */
void wm_doc_figure(wm_document *doc, const char *name, const char *alt_text, wm_svg *drawing);

/* Starts a row, and a table unless the last block is one. Each row has the same cells. One
 * whose first cell and source are "" belongs to the row above, and a page sorts them together. */
void wm_doc_row(wm_document *doc);
void wm_doc_cell(wm_document *doc, const char *title, wm_cell_kind kind, const char *text);

/* ---- For renderers ---- */

const char *wm_doc_title(const wm_document *doc);
const wm_cell *wm_table_cell(const wm_block *table, size_t row, size_t column);
bool wm_cell_is_number(wm_cell_kind kind);
/* A column with nothing but "" in it is not shown. */
bool wm_table_shows(const wm_block *table, size_t column);
/* Whether a blank line goes before block number `at`. */
bool wm_doc_gap_before(const wm_document *doc, size_t at);
/* Ends a line, dropping the spaces at its end. */
void wm_end_line(wm_buffer *out);

#endif
