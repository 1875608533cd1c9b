#include "reports/json/cursor.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static bool is_well(wm_json_cursor at)
{
    return at.reader->status == WM_OK;
}

void wm_cursor_fail(wm_json_cursor at, const char *format, ...)
{
    if (!is_well(at))
        return;
    wm_error *err = at.reader->err;
    char message[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    at.reader->status = wm_fail(err, WM_ERR_INPUT, ": %s", message);
    for (const wm_json_cursor *step = &at; step->parent; step = step->parent) {
        if (step->key)
            wm_error_prefix(err, "%s%.60s", step->parent->parent ? "." : "", step->key);
        else
            wm_error_prefix(err, "[%zu]", step->position);
    }
}

static bool expect(wm_json_cursor at, bool holds, const char *wanted)
{
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "text",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    if (!at.value)
        wm_cursor_fail(at, "the key is missing; expected %s", wanted);
    else if (!holds)
        wm_cursor_fail(at, "found %s, expected %s", kinds[json_typeof(at.value)], wanted);
    return is_well(at);
}

size_t wm_cursor_size(wm_json_cursor object)
{
    return expect(object, json_is_object(object.value), "an object")
               ? json_object_size(object.value)
               : 0;
}

size_t wm_cursor_length(wm_json_cursor list)
{
    return expect(list, json_is_array(list.value), "a list") ? json_array_size(list.value) : 0;
}

wm_json_cursor wm_cursor_member(const wm_json_cursor *object, const char *key)
{
    json_t *value = wm_cursor_size(*object) ? json_object_get(object->value, key) : NULL;
    return (wm_json_cursor){object->reader, value, object, key, 0};
}

wm_json_cursor wm_cursor_item(const wm_json_cursor *list, size_t position)
{
    return (wm_json_cursor){list->reader, json_array_get(list->value, position), list, NULL,
                            position};
}

bool wm_cursor_given(wm_json_cursor at)
{
    return at.value && !json_is_null(at.value);
}

static void *kept(wm_json_cursor at, void *memory)
{
    if (!memory && is_well(at))
        at.reader->status = wm_fail_memory(at.reader->err);
    return is_well(at) ? memory : NULL;
}

void *wm_cursor_alloc(wm_json_cursor at, size_t count, size_t size)
{
    return kept(at, wm_arena_alloc(at.reader->arena, count, size));
}

const char *wm_cursor_keep(wm_json_cursor at, const char *text, size_t length)
{
    const char *copy = kept(at, wm_arena_text(at.reader->arena, text, length));
    return copy ? copy : "";
}

const char *wm_cursor_text(wm_json_cursor at)
{
    if (!expect(at, json_is_string(at.value), "text"))
        return "";
    return wm_cursor_keep(at, json_string_value(at.value), json_string_length(at.value));
}

bool wm_cursor_flag(wm_json_cursor at)
{
    return expect(at, json_is_boolean(at.value), "true or false") && json_is_true(at.value);
}

int64_t wm_cursor_integer(wm_json_cursor at, int64_t least, int64_t most)
{
    if (!expect(at, json_is_number(at.value), "a whole number"))
        return least;
    /* Tools that know only one kind of number write 4 as 4.0, and a million as 1e+06. */
    const double real = json_real_value(at.value);
    const bool whole = real == floor(real) && fabs(real) < 0x1p63;
    const int64_t value =
        json_is_real(at.value) && whole ? (int64_t)real : json_integer_value(at.value);
    if (whole && value >= least && value <= most)
        return value;
    wm_cursor_fail(at, "expected a whole number from %" PRId64 " to %" PRId64, least, most);
    return least;
}

wm_dim3 wm_cursor_dim3(wm_json_cursor at)
{
    uint32_t sizes[3];
    if (wm_cursor_length(at) != WM_ARRAY_LEN(sizes))
        wm_cursor_fail(at, "expected three sizes, as in [32, 8, 1]");
    for (size_t i = 0; i < WM_ARRAY_LEN(sizes); i++)
        sizes[i] = (uint32_t)wm_cursor_integer(wm_cursor_item(&at, i), 0, UINT32_MAX);
    return (wm_dim3){sizes[0], sizes[1], sizes[2]};
}
