/* A place in a JSON document, for reading it with messages that name the key path.
 *
 * The first fault is remembered in the reader. After it every function gives a harmless value, so
 * the caller reads on and looks at `status` once. */
#ifndef WM_REPORTS_JSON_CURSOR_H
#define WM_REPORTS_JSON_CURSOR_H

#include <jansson.h>

#include "base/arena.h"
#include "base/dim3.h"
#include "base/error.h"

typedef struct {
    wm_arena *arena; /* takes what is read */
    wm_status status;
    wm_error *err;
} wm_json_reader;

typedef struct wm_json_cursor {
    wm_json_reader *reader;
    json_t *value; /* NULL if the key is missing */
    const struct wm_json_cursor *parent;
    const char *key; /* NULL for an item of a list */
    size_t position;
} wm_json_cursor;

wm_json_cursor wm_cursor_member(const wm_json_cursor *object, const char *key);
wm_json_cursor wm_cursor_item(const wm_json_cursor *list, size_t position);
/* False if it is missing or null. */
bool wm_cursor_given(wm_json_cursor at);

void wm_cursor_fail(wm_json_cursor at, const char *format, ...) WM_PRINTF(2, 3);
/* Zeroed memory in the reader's arena. NULL after a fault. */
void *wm_cursor_alloc(wm_json_cursor at, size_t count, size_t size);
const char *wm_cursor_keep(wm_json_cursor at, const char *text, size_t length);

/* Each of these is a fault if the value is missing or of another kind. */
size_t wm_cursor_length(wm_json_cursor list);
size_t wm_cursor_size(wm_json_cursor object);
const char *wm_cursor_text(wm_json_cursor at);
bool wm_cursor_flag(wm_json_cursor at);
int64_t wm_cursor_integer(wm_json_cursor at, int64_t least, int64_t most);
wm_dim3 wm_cursor_dim3(wm_json_cursor at);

#endif
