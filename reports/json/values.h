/* Making JSON values, for the files that make records. */
#ifndef WM_REPORTS_JSON_VALUES_H
#define WM_REPORTS_JSON_VALUES_H

#include <jansson.h>
#include <math.h>

#include "base/dim3.h"
#include "base/unicode.h"

/* The next two take over `value`. On any failure the container is released and becomes NULL, which
 * later calls pass on. */

static inline void put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

static inline void append(json_t **list, json_t *value)
{
    if (json_array_append_new(*list, value) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

static inline json_t *text_with_line(const char *bytes, uint32_t line)
{
    wm_buffer valid = {0};
    wm_add_valid(&valid, bytes);
    if (line)
        wm_buffer_printf(&valid, ":%u", line);
    json_t *value = valid.failed ? NULL : json_string_nocheck(valid.bytes);
    wm_buffer_free(&valid);
    return value;
}

static inline json_t *text(const char *bytes)
{
    return text_with_line(bytes, 0);
}

static inline json_t *count(uint64_t value)
{
    return json_integer((json_int_t)WM_MIN(value, (uint64_t)INT64_MAX));
}

static inline json_t *ratio(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

static inline json_t *text_or_null(const char *bytes)
{
    return bytes && *bytes ? text(bytes) : json_null();
}

static inline json_t *dim3(wm_dim3 dim)
{
    json_t *list = json_array();
    append(&list, count(dim.x));
    append(&list, count(dim.y));
    append(&list, count(dim.z));
    return list;
}

static inline json_t *count_or_null(uint64_t value)
{
    return value ? count(value) : json_null();
}

/* "FILE:LINE", or null for line 0. */
static inline json_t *source(const char *file, uint32_t line)
{
    return line ? text_with_line(file, line) : json_null();
}

static inline json_t *text_list(const char *const *items, size_t length)
{
    json_t *list = json_array();
    for (size_t i = 0; i < length; i++)
        append(&list, text(items[i]));
    return list;
}

#endif
