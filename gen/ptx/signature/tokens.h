/* Just enough of C++ and Python to read a list of parameters. */
#ifndef WM_GEN_PTX_SIGNATURE_TOKENS_H
#define WM_GEN_PTX_SIGNATURE_TOKENS_H

#include "base/text.h"

/* The length of the name that `text` starts with, or 0. It may have $ and letters beyond ASCII. */
size_t wm_source_name_length(wm_span text);

/* Comments are skipped, and so are the preprocessor's lines, which start as Python's comments do.
 */
typedef struct {
    wm_span token; /* a word, a number, a string, "::", "<<" or one character; empty at the end */
    const char *end;
    uint32_t line;
    bool is_python;
} wm_scanner;

/* The scanner is at the first token. */
wm_scanner wm_scan(wm_span text, bool is_python);
void wm_scan_next(wm_scanner *s);

static inline bool wm_scan_done(const wm_scanner *s)
{
    return !s->token.length;
}

static inline bool wm_scan_at(const wm_scanner *s, const char *text)
{
    return wm_span_equal(s->token, wm_span_of(text));
}

/* `words` have spaces between them. */
bool wm_scan_at_any(const wm_scanner *s, const char *words);
bool wm_scan_at_name(const wm_scanner *s);
bool wm_scan_accept(wm_scanner *s, const char *text);

/* Moves past one token, or past all of the brackets that it opens, which in C++ may be < >. Returns
 * the token, or what is inside the brackets. */
wm_span wm_scan_group(wm_scanner *s);
/* The text up to the next `separator` outside of brackets, which is passed; or up to the end. */
wm_span wm_scan_item(wm_scanner *s, const char *separator);

#endif
