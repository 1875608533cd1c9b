/* Reading the members of an object, for the files that read records. */
#ifndef WM_REPORTS_JSON_FIELDS_H
#define WM_REPORTS_JSON_FIELDS_H

#include "base/terms.h"
#include "reports/json/cursor.h"

static inline bool optional_flag(const wm_json_cursor *object, const char *key)
{
    const wm_json_cursor at = wm_cursor_member(object, key);
    return at.value && wm_cursor_flag(at);
}

static inline uint64_t counter(const wm_json_cursor *object, const char *key, bool required)
{
    const wm_json_cursor at = wm_cursor_member(object, key);
    return at.value || required ? (uint64_t)wm_cursor_integer(at, 0, INT64_MAX) : 0;
}

static inline uint32_t small_count(const wm_json_cursor *object, const char *key)
{
    return (uint32_t)wm_cursor_integer(wm_cursor_member(object, key), 0, UINT32_MAX);
}

static inline uint32_t optional_small_count(const wm_json_cursor *object, const char *key)
{
    return wm_cursor_given(wm_cursor_member(object, key)) ? small_count(object, key) : 0;
}

/* The position of the word among `names`. `what` they are is for the message. */
static inline uint32_t term_at(wm_json_cursor at, const char *what, const char *const *names,
                               uint32_t count)
{
    const wm_span word = wm_span_of(wm_cursor_text(at));
    const uint32_t found = wm_term_find(names, count, word);
    if (found < count)
        return found;
    wm_cursor_fail(at, "unknown %s \"%.*s\"; expected one such as \"%s\"", what, WM_SPAN_ARGS(word),
                   names[0]);
    return 0;
}

static inline const char *required_text(const wm_json_cursor *object, const char *key)
{
    return wm_cursor_text(wm_cursor_member(object, key));
}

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

#endif
