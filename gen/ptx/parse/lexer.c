#include "gen/ptx/parse/lexer.h"

#include <string.h>

static bool is_word_part(char c)
{
    return wm_is_name_character(c) || c == '$';
}

/* NUL past the end. */
static char peek(const wm_ptx_lexer *lexer, size_t ahead)
{
    if (ahead >= (size_t)(lexer->end - lexer->at))
        return '\0';
    return lexer->at[ahead];
}

static bool looking_at(const wm_ptx_lexer *lexer, const char *text)
{
    const size_t length = strlen(text);
    return length <= (size_t)(lexer->end - lexer->at) && memcmp(lexer->at, text, length) == 0;
}

wm_ptx_lexer wm_ptx_lexer_start(wm_span text)
{
    wm_span_skip(&text, WM_BYTE_ORDER_MARK);
    while (text.length && !text.start[text.length - 1])
        text.length--;
    const char *start = text.length ? text.start : "";
    return (wm_ptx_lexer){start, start + text.length, 1};
}

static void skip_to_newline(wm_ptx_lexer *lexer)
{
    const char *newline = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
    lexer->at = newline ? newline : lexer->end;
}

static void skip_blanks(wm_ptx_lexer *lexer)
{
    for (char c; (c = peek(lexer, 0)) == ' ' || (c >= '\t' && c <= '\r'); lexer->at++)
        lexer->line += c == '\n';
}

void wm_ptx_lexer_skip_to_version(wm_ptx_lexer *lexer)
{
    do {
        skip_to_newline(lexer);
        skip_blanks(lexer);
    } while (lexer->at < lexer->end && !looking_at(lexer, ".version"));
}

/* What the C preprocessor leaves behind: `# 1 "file"` or `#line 1`. */
static bool at_line_marker(const wm_ptx_lexer *lexer)
{
    return looking_at(lexer, "#line") || (looking_at(lexer, "# ") && wm_is_digit(peek(lexer, 2)));
}

/* False at a comment that does not end. */
static bool skip_to_token(wm_ptx_lexer *lexer)
{
    for (;;) {
        skip_blanks(lexer);
        if (looking_at(lexer, "//") || looking_at(lexer, "@@DWARF") || at_line_marker(lexer)) {
            skip_to_newline(lexer);
        } else if (looking_at(lexer, "/*")) {
            const char *close =
                memmem(lexer->at + 2, (size_t)(lexer->end - lexer->at) - 2, "*/", 2);
            if (!close)
                return false;
            for (; lexer->at < close + 2; lexer->at++)
                lexer->line += *lexer->at == '\n';
        } else {
            return true;
        }
    }
}

static void scan_word(wm_ptx_lexer *lexer, bool takes_dots)
{
    for (lexer->at++;;) {
        if (is_word_part(peek(lexer, 0)))
            lexer->at++;
        else if (takes_dots && peek(lexer, 0) == '.' && is_word_part(peek(lexer, 1)))
            lexer->at += 2;
        else if (looking_at(lexer, "::") && is_word_part(peek(lexer, 2)))
            lexer->at += 3;
        else
            return;
    }
}

static void scan_number(wm_ptx_lexer *lexer)
{
    while (wm_is_digit(peek(lexer, 0)) || peek(lexer, 0) == '.')
        lexer->at++;
    if ((peek(lexer, 0) | ' ') == 'e' && (peek(lexer, 1) == '+' || peek(lexer, 1) == '-'))
        lexer->at += 2;
    while (is_word_part(peek(lexer, 0)))
        lexer->at++;
}

static wm_ptx_token_kind scan_string(wm_ptx_lexer *lexer)
{
    for (size_t length = 1; peek(lexer, length) && peek(lexer, length) != '\n'; length++) {
        if (peek(lexer, length) == '"') {
            lexer->at += length + 1;
            return WM_PTX_TOKEN_STRING;
        }
        length += peek(lexer, length) == '\\' && peek(lexer, length + 1) >= ' ';
    }
    lexer->at++;
    return WM_PTX_TOKEN_UNCLOSED;
}

static void scan_mark(wm_ptx_lexer *lexer)
{
    static const char *const pairs[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    for (size_t i = 0; i < WM_ARRAY_LEN(pairs); i++)
        if (looking_at(lexer, pairs[i])) {
            lexer->at += 2;
            return;
        }
    do /* a whole UTF-8 character, for the message */
        lexer->at++;
    while ((peek(lexer, 0) & 0xc0) == 0x80);
}

static wm_ptx_token_kind scan(wm_ptx_lexer *lexer)
{
    const char first = peek(lexer, 0);
    const char second = peek(lexer, 1);
    if (lexer->at == lexer->end)
        return WM_PTX_TOKEN_END;
    if (first == '"')
        return scan_string(lexer);
    if (wm_is_digit(first) || (first == '.' && wm_is_digit(second))) {
        scan_number(lexer);
        return WM_PTX_TOKEN_NUMBER;
    }
    if (is_word_part(first) || ((first == '%' || first == '.') && is_word_part(second))) {
        scan_word(lexer, first != '.');
        return first == '.' ? WM_PTX_TOKEN_DIRECTIVE : WM_PTX_TOKEN_WORD;
    }
    scan_mark(lexer);
    return WM_PTX_TOKEN_MARK;
}

wm_ptx_token wm_ptx_lexer_next(wm_ptx_lexer *lexer)
{
    const bool reached = skip_to_token(lexer);
    const char *start = lexer->at;
    if (!reached) {
        lexer->at = lexer->end;
        return (wm_ptx_token){WM_PTX_TOKEN_UNCLOSED, {start, 2}, lexer->line};
    }
    const wm_ptx_token_kind kind = scan(lexer);
    return (wm_ptx_token){kind, {start, (size_t)(lexer->at - start)}, lexer->line};
}
