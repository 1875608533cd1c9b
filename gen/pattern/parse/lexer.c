#include "gen/pattern/parse/lexer.h"

#include <string.h>

#include "base/utf8.h"

enum { LONGEST_WORD = 128 };

#define REFUSE_HERE(lexer, ...) \
    wm_raise((lexer)->reporter, WM_ERR_INPUT, (lexer)->next, __VA_ARGS__)

static bool starts_with(const char *text, const char *prefix)
{
    return text[0] == prefix[0] && strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static void advance(wm_lexer *lexer, size_t bytes)
{
    wm_position *next = &lexer->next;
    while (bytes--) {
        const char passed = *next->at++;
        if (passed == '\n' || (passed == '\r' && *next->at != '\n'))
            *next = (wm_position){next->at, next->at, next->line + 1, 1};
        else
            next->column += ((uint8_t)passed & 0xc0) != 0x80;
    }
}

wm_lexer wm_lexer_start(wm_reporter *reporter, wm_span text)
{
    const char *start = text.start + (starts_with(text.start, WM_BYTE_ORDER_MARK) ? 3 : 0);
    wm_lexer lexer = {reporter, {start, start, 1, 1}};
    const size_t before_nul = strlen(start);
    if (start + before_nul != text.start + text.length) {
        advance(&lexer, before_nul);
        REFUSE_HERE(&lexer, "found a NUL byte, so this is UTF-16 or not text\n"
                            "Save the pattern as UTF-8.");
    }
    return lexer;
}

static size_t block_comment_length(wm_lexer *lexer)
{
    const char *at = lexer->next.at + 2;
    while (*at && !starts_with(at, "*/"))
        at++;
    if (!*at)
        REFUSE_HERE(lexer, "this comment never ends\nClose it with */.");
    return (size_t)(at + 2 - lexer->next.at);
}

static size_t directive_length(wm_lexer *lexer)
{
    const char *word = lexer->next.at + 1;
    word += strspn(word, " \t");
    if (starts_with(word, "pragma")) {
        word += strlen("pragma");
        if (starts_with(word + strspn(word, " \t"), "unroll"))
            return strcspn(lexer->next.at, "\r\n");
    }
    REFUSE_HERE(lexer, "patterns have no preprocessor\n"
                       "Write `param N = 16;` for `#define N 16`, and start comments with //.");
}

/* The length of the space, comment or ignored line that comes next, if any. */
static size_t gap_length(wm_lexer *lexer)
{
    const char *at = lexer->next.at;
    if (starts_with(at, "//"))
        return strcspn(at, "\r\n");
    if (starts_with(at, "/*"))
        return block_comment_length(lexer);
    if (*at == '#')
        return directive_length(lexer);
    /* Code that is copied from a web page is often indented with no-break spaces. */
    return starts_with(at, "\xc2\xa0") ? 2 : is_one_of(*at, " \t\r\n\f\v");
}

static size_t number_length(const char *text)
{
    const bool hex = text[0] == '0' && is_one_of(text[1], "xX");
    size_t length = 1;
    while (wm_is_name_character(text[length]) || text[length] == '.' ||
           (!hex && is_one_of(text[length], "+-") && is_one_of(text[length - 1], "eE")))
        length++;
    return length;
}

static size_t string_length(wm_lexer *lexer)
{
    const size_t inside = strcspn(lexer->next.at + 1, "\"\r\n");
    if (lexer->next.at[inside + 1] != '"')
        REFUSE_HERE(lexer, "this text never ends\nClose it with \" on the same line.");
    return inside + 2;
}

static size_t punctuator_length(wm_lexer *lexer)
{
    static const char *const long_ones[] = {
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->"};
    const char *at = lexer->next.at;
    for (size_t i = 0; i < WM_ARRAY_LEN(long_ones); i++)
        if (starts_with(at, long_ones[i]))
            return strlen(long_ones[i]);
    if (is_one_of(*at, "+-*/%&|^~!<>=?:;,.()[]{}"))
        return 1;
    uint32_t code_point = 0;
    const size_t length = wm_utf8_decode(at, &code_point);
    if (!length)
        REFUSE_HERE(lexer, "found the byte 0x%02x, which is not UTF-8\nSave the pattern as UTF-8.",
                    (uint8_t)*at);
    REFUSE_HERE(lexer,
                "unexpected character '%.*s' (U+%04X)\nRemove it, or retype it in plain ASCII.",
                (int)length, at, code_point);
}

wm_token wm_lexer_next(wm_lexer *lexer)
{
    for (size_t gap; (gap = gap_length(lexer)) != 0;)
        advance(lexer, gap);
    const char *at = lexer->next.at;
    wm_token token = {.kind = WM_TOKEN_END, .text = {at, 0}, .position = lexer->next};
    if (wm_is_digit(at[*at == '.'])) {
        token.kind = WM_TOKEN_NUMBER;
        token.text.length = number_length(at);
        wm_read_number(lexer->reporter, &token);
    } else if (at[0] == '\'' && at[1] >= ' ' && at[1] <= '~' && at[1] != '\\' && at[2] == '\'') {
        token = (wm_token){WM_TOKEN_NUMBER, WM_S32, (uint8_t)at[1], {at, 3}, lexer->next};
    } else if (wm_is_name_character(*at)) {
        token.kind = WM_TOKEN_WORD;
        while (wm_is_name_character(at[token.text.length]))
            token.text.length++;
        if (token.text.length > LONGEST_WORD)
            wm_raise(lexer->reporter, WM_ERR_LIMIT, lexer->next,
                     "this name has more than %d characters\nShorten it.", LONGEST_WORD);
    } else if (*at) {
        token.kind = *at == '"' ? WM_TOKEN_STRING : WM_TOKEN_PUNCTUATOR;
        token.text.length = *at == '"' ? string_length(lexer) : punctuator_length(lexer);
    }
    advance(lexer, token.text.length);
    return token;
}

bool wm_token_is(const wm_token *token, const char *text)
{
    return starts_with(token->text.start, text) && strlen(text) == token->text.length;
}
