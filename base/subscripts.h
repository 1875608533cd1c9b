/* Finds where a line of C names an array, and with which subscripts. */
#ifndef WM_BASE_SUBSCRIPTS_H
#define WM_BASE_SUBSCRIPTS_H

#include "base/text.h"

enum { WM_MOST_SUBSCRIPTS = 8 };

typedef struct {
    wm_span before;                         /* from where the search began up to the name */
    wm_span subscripts[WM_MOST_SUBSCRIPTS]; /* what is between the brackets */
    uint32_t count;                         /* of those that the line also closes */
} wm_mention;

/* The line up to a comment that runs to its end, trimmed. */
wm_span wm_code_of_line(const char *line);

/* Finds the next `name` that is a whole word and no member, and moves *rest past its subscripts. */
bool wm_next_mention(wm_span *rest, const char *name, wm_mention *mention);

#endif
