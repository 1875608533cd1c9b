/* Taking tokens, and failing. */
#include "gen/ptx/parse/parser.h"

#include <stdio.h>

static void stop(wm_ptx_parser *p)
{
    p->failed = true;
    p->lexer.at = p->lexer.end;
    p->token = (wm_ptx_token){WM_PTX_TOKEN_END, {p->lexer.end, 0}, p->token.line};
}

void wm_ptx_reject(wm_ptx_parser *p, uint32_t line, const char *format, ...)
{
    if (p->failed)
        return;
    char reason[sizeof p->err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    wm_error_set(p->err, WM_ERR_INPUT, "%s:%u: %s", p->module->file, line, reason);
    stop(p);
}

void wm_ptx_expected(wm_ptx_parser *p, const char *what)
{
    const wm_ptx_token found = p->token;
    if (found.kind == WM_PTX_TOKEN_END)
        wm_ptx_reject(p, p->last_line, "expected %s, found the end of the file; is it cut off?",
                      what);
    else if (found.text.start[0] == '\0')
        wm_ptx_reject(p, found.line, "expected %s, found a NUL byte", what);
    else if (wm_ptx_at(p, "#"))
        wm_ptx_reject(p, found.line, "expected %s, found '#'; run the C preprocessor first", what);
    else
        wm_ptx_reject(p, found.line, "expected %s, found '%.*s'", what, WM_SPAN_ARGS(found.text));
}

bool wm_ptx_allocated(wm_ptx_parser *p, bool allocated)
{
    if (!allocated && !p->failed) {
        (void)wm_fail_memory(p->err);
        stop(p);
    }
    return allocated;
}

const char *wm_ptx_keep_text(wm_ptx_parser *p, wm_span text)
{
    const char *copy = wm_arena_text(&p->module->arena, text.start, text.length);
    return wm_ptx_allocated(p, copy) ? copy : "";
}

bool wm_ptx_nest(wm_ptx_parser *p)
{
    if (++p->nesting > WM_PTX_MOST_NESTING)
        wm_ptx_reject(p, p->token.line, "this is nested more than %d deep", WM_PTX_MOST_NESTING);
    return !p->failed;
}

wm_ptx_token wm_ptx_advance(wm_ptx_parser *p)
{
    const wm_ptx_token taken = p->token;
    p->last_line = taken.line;
    p->token = wm_ptx_lexer_next(&p->lexer);
    if (p->token.kind == WM_PTX_TOKEN_UNCLOSED)
        wm_ptx_reject(p, p->token.line, "this %s does not end; is the file cut off?",
                      wm_ptx_at(p, "/*") ? "comment" : "string");
    else if (p->token.text.length > WM_PTX_LONGEST_NAME)
        wm_ptx_reject(p, p->token.line, "'%.*s...' has more than %d characters",
                      WM_SPAN_ARGS(p->token.text), WM_PTX_LONGEST_NAME);
    return taken;
}

bool wm_ptx_accept(wm_ptx_parser *p, const char *text)
{
    if (!wm_ptx_at(p, text))
        return false;
    wm_ptx_advance(p);
    return true;
}

void wm_ptx_expect(wm_ptx_parser *p, const char *text)
{
    if (wm_ptx_accept(p, text))
        return;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    wm_ptx_expected(p, quoted);
}

wm_ptx_token wm_ptx_expect_kind(wm_ptx_parser *p, wm_ptx_token_kind kind, const char *what)
{
    if (p->token.kind != kind)
        wm_ptx_expected(p, what);
    return wm_ptx_advance(p);
}

bool wm_ptx_at_name(const wm_ptx_parser *p)
{
    return p->token.kind == WM_PTX_TOKEN_WORD && !wm_ptx_at(p, "WARP_SZ");
}

bool wm_ptx_followed_by(const wm_ptx_parser *p, const char *text)
{
    wm_ptx_lexer ahead = p->lexer;
    return wm_ptx_spells(wm_ptx_lexer_next(&ahead).text, text);
}

void wm_ptx_skip_brackets(wm_ptx_parser *p, const char *open, const char *close)
{
    wm_ptx_expect(p, open);
    for (size_t depth = 1; p->token.kind != WM_PTX_TOKEN_END; wm_ptx_advance(p)) {
        depth += wm_ptx_at(p, open);
        if (wm_ptx_at(p, close) && --depth == 0)
            break;
    }
    wm_ptx_expect(p, close);
}
