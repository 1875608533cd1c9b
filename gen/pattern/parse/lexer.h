/* Cuts a pattern's text into C's tokens. */
#ifndef WM_GEN_PATTERN_PARSE_LEXER_H
#define WM_GEN_PATTERN_PARSE_LEXER_H

#include "base/text.h"
#include "gen/ir/ops.h"
#include "gen/pattern/diagnostic.h"

typedef enum {
    WM_TOKEN_END,
    WM_TOKEN_WORD,
    WM_TOKEN_NUMBER,
    WM_TOKEN_STRING,
    WM_TOKEN_PUNCTUATOR
} wm_token_kind;

typedef struct {
    wm_token_kind kind;
    wm_type type;  /* a number's */
    uint64_t bits; /* a number's */
    wm_span text;
    wm_position position;
} wm_token;

typedef struct {
    wm_reporter *reporter;
    wm_position next;
} wm_lexer;

/* A NUL must follow `text`. A copy of a lexer goes on from the same place. */
wm_lexer wm_lexer_start(wm_reporter *reporter, wm_span text);
/* Keeps returning WM_TOKEN_END after the last. */
wm_token wm_lexer_next(wm_lexer *lexer);

bool wm_token_is(const wm_token *token, const char *text);

/* Gives a number token its type and value. */
void wm_read_number(wm_reporter *reporter, wm_token *token);

#endif
