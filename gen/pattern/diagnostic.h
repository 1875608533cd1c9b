/* Messages that point into a pattern's text:
 *
 *     FILE:LINE:COLUMN: what was found
 *         the line
 *             ^
 *     What to do.
 *
 * Each is written as one format, "what was found\nWhat to do.". */
#ifndef WM_GEN_PATTERN_DIAGNOSTIC_H
#define WM_GEN_PATTERN_DIAGNOSTIC_H

#include <setjmp.h>
#include <stdarg.h>

#include "base/arena.h"
#include "base/error.h"

/* A character of a text that ends in NUL. Lines and columns count from 1. */
typedef struct {
    const char *line_start, *at;
    uint32_t line, column;
} wm_position;

/* Parsing and lowering recurse deeply and stop at the first error, so they leave by longjmp. All
 * that they allocate belongs to an arena or to whoever called setjmp. */
typedef struct {
    const char *file;
    wm_error *err;
    jmp_buf escape;
} wm_reporter;

typedef struct {
    char where[256];  /* FILE:LINE:COLUMN */
    char found[384];  /* the first line of the format */
    char detail[768]; /* the line, the caret and the rest of the format */
} wm_diagnostic;

void wm_diagnose(wm_diagnostic *out, const char *file, wm_position position, const char *format,
                 va_list args) WM_PRINTF(4, 0);

_Noreturn void wm_raise(wm_reporter *reporter, wm_status status, wm_position position,
                        const char *format, ...) WM_PRINTF(4, 5);
/* Leaves with the error that is already in *reporter->err. */
_Noreturn void wm_escape(wm_reporter *reporter);
/* Returns `memory`, or leaves if it is NULL. */
void *wm_need(wm_reporter *reporter, void *memory) __attribute__((returns_nonnull));

/* A whole message, for an error that only the executor can find. */
const char *wm_message_for_later(wm_reporter *reporter, wm_arena *arena, wm_position position,
                                 const char *format, ...) WM_PRINTF(4, 5);

/* The position's line without its indentation, printable and cut if it is long. */
const char *wm_line_text(wm_reporter *reporter, wm_arena *arena, wm_position position);

#endif
