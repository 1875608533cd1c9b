#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/vector.h"

/* Lengthens the buffer and returns where the new bytes go, or NULL. */
static char *extend(wm_buffer *buffer, size_t length)
{
    const size_t wanted = buffer->length + length + 1;
    if (buffer->failed || (wanted > buffer->capacity &&
                           !wm_vector_grow(&buffer->bytes, &buffer->capacity, wanted, 1))) {
        buffer->failed = true;
        return NULL;
    }
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes + buffer->length - length;
}

void wm_buffer_add(wm_buffer *buffer, const void *bytes, size_t length)
{
    char *at = extend(buffer, length);
    if (at && length)
        memcpy(at, bytes, length);
}

void wm_buffer_text(wm_buffer *buffer, const char *text)
{
    wm_buffer_add(buffer, text, strlen(text));
}

void wm_buffer_repeat(wm_buffer *buffer, char byte, size_t count)
{
    char *at = extend(buffer, count);
    if (at)
        memset(at, byte, count);
}

void wm_buffer_printf(wm_buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    buffer->failed |= length < 0;
    char *at = extend(buffer, (size_t)WM_MAX(length, 0));
    if (!at)
        return;
    va_start(args, format);
    vsnprintf(at, (size_t)length + 1, format, args);
    va_end(args);
}

const char *wm_buffer_view(const wm_buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

wm_span wm_buffer_span(const wm_buffer *buffer)
{
    return (wm_span){wm_buffer_view(buffer), buffer->length};
}

void wm_buffer_clear(wm_buffer *buffer)
{
    buffer->length = 0;
    if (buffer->bytes)
        buffer->bytes[0] = '\0';
}

void wm_buffer_free(wm_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (wm_buffer){0};
}

char *wm_buffer_finish(wm_buffer *buffer, wm_arena *arena)
{
    char *text = buffer->failed ? NULL : wm_arena_text(arena, buffer->bytes, buffer->length);
    wm_buffer_free(buffer);
    return text;
}
