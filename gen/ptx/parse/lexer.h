/* PTX text as tokens. */
#ifndef WM_GEN_PTX_PARSE_LEXER_H
#define WM_GEN_PTX_PARSE_LEXER_H

#include "base/text.h"

typedef enum {
    WM_PTX_TOKEN_END,
    WM_PTX_TOKEN_WORD,      /* with all its dotted parts: ld.shared::cta.f32, %tid.x */
    WM_PTX_TOKEN_DIRECTIVE, /* one dot and one word: .reg */
    WM_PTX_TOKEN_NUMBER,    /* anything that starts like one */
    WM_PTX_TOKEN_STRING,    /* with its quotes */
    WM_PTX_TOKEN_MARK,      /* an operator, or any other character */
    WM_PTX_TOKEN_UNCLOSED   /* the start of a comment or a string that does not end */
} wm_ptx_token_kind;

typedef struct {
    wm_ptx_token_kind kind;
    wm_span text;
    uint32_t line;
} wm_ptx_token;

typedef struct {
    const char *at, *end;
    uint32_t line;
} wm_ptx_lexer;

/* Starts after a byte order mark, and ends before any NULs at the end. */
wm_ptx_lexer wm_ptx_lexer_start(wm_span text);
wm_ptx_token wm_ptx_lexer_next(wm_ptx_lexer *lexer);
/* Moves to the next line that starts with .version, or to the end. */
void wm_ptx_lexer_skip_to_version(wm_ptx_lexer *lexer);

#endif
