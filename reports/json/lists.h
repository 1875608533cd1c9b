#ifndef WM_REPORTS_JSON_LISTS_H
#define WM_REPORTS_JSON_LISTS_H

#include "reports/json/fields.h"
#include "reports/json/values.h"

static inline const char *optional_text(const wm_json_cursor *object, const char *key)
{
    return wm_cursor_given(wm_cursor_member(object, key))
               ? wm_cursor_text(wm_cursor_member(object, key))
               : "";
}

typedef void item_reader(const wm_json_cursor *at, void *item);

/* Reads the list into an array, in the arena, of *count items of `size` bytes. */
static inline void *read_list(wm_json_cursor list, item_reader *read_item, size_t size,
                              size_t *count)
{
    *count = wm_cursor_length(list);
    char *items = wm_cursor_alloc(list, *count, size);
    for (size_t i = 0; i < *count && list.reader->status == WM_OK; i++) {
        const wm_json_cursor at = wm_cursor_item(&list, i);
        read_item(&at, items + i * size);
    }
    return items;
}

static inline void read_word(const wm_json_cursor *at, void *item)
{
    *(const char **)item = wm_cursor_text(*at);
}

static inline json_t *text_or_null(const char *bytes)
{
    return *bytes ? text(bytes) : json_null();
}

static inline json_t *dim3(wm_dim3 dim)
{
    json_t *list = json_array();
    append(&list, count(dim.x));
    append(&list, count(dim.y));
    append(&list, count(dim.z));
    return list;
}

#endif
