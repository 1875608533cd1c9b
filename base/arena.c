#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 256 * 1024 };

struct wm_arena_chunk {
    struct wm_arena_chunk *older;
    size_t size;
    alignas(max_align_t) uint8_t bytes[];
};

void *wm_arena_alloc(wm_arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        return NULL;
    const size_t bytes = wm_round_up(count * size, alignof(max_align_t));
    if (!arena->newest || bytes > arena->newest->size - arena->used) {
        const size_t usual =
            arena->newest ? WM_MIN(arena->newest->size * 2, LARGEST_CHUNK) : FIRST_CHUNK;
        const size_t chunk_size = WM_MAX(bytes, usual);
        struct wm_arena_chunk *chunk = calloc(1, sizeof *chunk + chunk_size);
        if (!chunk)
            return NULL;
        chunk->older = arena->newest;
        chunk->size = chunk_size;
        *arena = (wm_arena){.newest = chunk};
    }
    arena->used += bytes;
    return arena->newest->bytes + arena->used - bytes;
}

void *wm_arena_copy(wm_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = wm_arena_alloc(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

char *wm_arena_text(wm_arena *arena, const char *text, size_t length)
{
    char *copy = wm_arena_alloc(arena, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

char *wm_arena_string(wm_arena *arena, const char *text)
{
    return wm_arena_text(arena, text, strlen(text));
}

char *wm_arena_vprintf(wm_arena *arena, const char *format, va_list args)
{
    va_list measured;
    va_copy(measured, args);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    char *text = length < 0 ? NULL : wm_arena_alloc(arena, (size_t)length + 1, 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, args);
    return text;
}

char *wm_arena_printf(wm_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = wm_arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void wm_arena_adopt(wm_arena *arena, wm_arena *from)
{
    if (!from->newest)
        return;
    struct wm_arena_chunk *oldest = from->newest;
    while (oldest->older)
        oldest = oldest->older;
    oldest->older = arena->newest;
    *arena = *from;
    *from = (wm_arena){0};
}

void wm_arena_free(wm_arena *arena)
{
    while (arena->newest) {
        struct wm_arena_chunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->used = 0;
}
