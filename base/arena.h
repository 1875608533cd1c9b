/* Memory that is released all at once. A zeroed arena is empty. */
#ifndef WM_BASE_ARENA_H
#define WM_BASE_ARENA_H

#include <stdarg.h>

#include "base/common.h"

typedef struct {
    struct wm_arena_chunk *newest;
    size_t used; /* of the newest chunk */
} wm_arena;

/* Each of these returns NULL when memory runs out. */
void *wm_arena_alloc(wm_arena *arena, size_t count, size_t size); /* zeroed, aligned for any type */
void *wm_arena_copy(wm_arena *arena, const void *items, size_t count, size_t size);
char *wm_arena_text(wm_arena *arena, const char *text, size_t length); /* adds the NUL */
char *wm_arena_string(wm_arena *arena, const char *text);
char *wm_arena_printf(wm_arena *arena, const char *format, ...) WM_PRINTF(2, 3);
char *wm_arena_vprintf(wm_arena *arena, const char *format, va_list args) WM_PRINTF(2, 0);

/* Moves all of `from`'s memory to `arena`, and leaves `from` empty. */
void wm_arena_adopt(wm_arena *arena, wm_arena *from);
void wm_arena_free(wm_arena *arena);

#endif
