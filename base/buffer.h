/* Text or bytes being built. A zeroed buffer is empty. Running out of memory is remembered, so
 * that a writer appends freely and looks at `failed` once. */
#ifndef WM_BASE_BUFFER_H
#define WM_BASE_BUFFER_H

#include "base/arena.h"
#include "base/text.h"

typedef struct {
    char *bytes; /* ends in a NUL that `length` does not count; NULL while nothing was added */
    size_t length, capacity;
    bool failed;
} wm_buffer;

void wm_buffer_add(wm_buffer *buffer, const void *bytes, size_t length);
void wm_buffer_text(wm_buffer *buffer, const char *text);
void wm_buffer_repeat(wm_buffer *buffer, char byte, size_t count);
void wm_buffer_printf(wm_buffer *buffer, const char *format, ...) WM_PRINTF(2, 3);

/* The text so far; never NULL. */
const char *wm_buffer_view(const wm_buffer *buffer);
wm_span wm_buffer_span(const wm_buffer *buffer);
/* Empties the buffer and keeps its memory. */
void wm_buffer_clear(wm_buffer *buffer);
void wm_buffer_free(wm_buffer *buffer);
/* Frees it, and returns a copy of its text in the arena. NULL if memory has run out. */
char *wm_buffer_finish(wm_buffer *buffer, wm_arena *arena);

#endif
