/* The parser's view of the tokens: the last one, the current one and one ahead. */
#include <stdio.h>

#include "gen/pattern/parse/parser.h"

enum { MAX_NESTING = 256 };

void *wm_parser_alloc(wm_parser *p, size_t count, size_t size)
{
    return wm_need(&p->reporter, wm_arena_alloc(&p->pattern->arena, count, size));
}

const char *wm_parser_text(wm_parser *p, wm_span text)
{
    return wm_need(&p->reporter, wm_arena_text(&p->pattern->arena, text.start, text.length));
}

wm_token wm_take(wm_parser *p)
{
    p->previous = p->token;
    p->token = p->ahead;
    p->ahead = wm_lexer_next(&p->lexer);
    return p->previous;
}

bool wm_at(const wm_parser *p, const char *text)
{
    return wm_token_is(&p->token, text);
}

bool wm_accept(wm_parser *p, const char *text)
{
    if (!wm_at(p, text))
        return false;
    wm_take(p);
    return true;
}

/* What is missing belongs right after the last token, which may be lines before the next. */
static wm_position gap_position(const wm_parser *p)
{
    const wm_token *last = &p->previous;
    if (last->kind == WM_TOKEN_END ||
        (p->token.kind != WM_TOKEN_END && p->token.position.line == last->position.line))
        return p->token.position;
    wm_position after = last->position;
    after.at += last->text.length;
    after.column += (uint32_t)last->text.length;
    return after;
}

static _Noreturn void refuse_token(wm_parser *p, wm_position position, const char *wanted,
                                   const char *advice)
{
    if (p->token.kind == WM_TOKEN_END)
        WM_REFUSE(p, gap_position(p), "expected %s, but the pattern ends here\n%s", wanted, advice);
    WM_REFUSE(p, position, "expected %s, found '%.*s'\n%s", wanted, WM_SPAN_ARGS(p->token.text),
              advice);
}

void wm_expected(wm_parser *p, const char *wanted, const char *advice)
{
    refuse_token(p, p->token.position, wanted, advice);
}

void wm_expect(wm_parser *p, const char *text)
{
    if (wm_accept(p, text))
        return;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    refuse_token(p, gap_position(p), quoted, "Add it, or look for a slip just before.");
}

size_t wm_find_word(const wm_token *token, const char *const *words, size_t count)
{
    size_t i = 0;
    while (i < count && !wm_token_is(token, words[i]))
        i++;
    return i;
}

bool wm_is_keyword(const wm_token *token)
{
    static const char *const keywords[] = {
        "auto",     "bool",     "break",  "case",     "char",   "const",  "constexpr",
        "continue", "do",       "double", "else",     "extern", "false",  "float",
        "for",      "goto",     "if",     "int",      "long",   "return", "short",
        "signed",   "sizeof",   "static", "struct",   "switch", "true",   "typedef",
        "union",    "unsigned", "void",   "volatile", "while"};
    return wm_find_word(token, keywords, WM_ARRAY_LEN(keywords)) < WM_ARRAY_LEN(keywords);
}

wm_token wm_expect_name(wm_parser *p)
{
    if (p->token.kind != WM_TOKEN_WORD || wm_is_keyword(&p->token))
        wm_expected(p, "a name", "A name starts with a letter or _, and is no keyword of C.");
    return wm_take(p);
}

void wm_check_count(wm_parser *p, wm_position position, uint64_t count, uint32_t most,
                    const char *things)
{
    if (count > most)
        wm_raise(&p->reporter, WM_ERR_LIMIT, position,
                 "more than %u %s\nSimplify the pattern, or split it up.", most, things);
}

void wm_nest(wm_parser *p)
{
    wm_check_count(p, p->token.position, ++p->nesting, MAX_NESTING, "levels of nesting");
}

void wm_unnest(wm_parser *p)
{
    p->nesting--;
}
