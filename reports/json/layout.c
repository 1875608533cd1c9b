#include "reports/json/layout.h"

enum { INDENT = 2 };

static int add_bytes(const char *bytes, size_t length, void *out)
{
    wm_buffer_add(out, bytes, length);
    return 0;
}

void wm_add_json(wm_buffer *out, const json_t *value)
{
    /* ASCII, since some characters beyond it steer a terminal. 15 digits keep 0.1 as "0.1". */
    const size_t flags = JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15);
    out->failed |= !value || json_dump_callback(value, add_bytes, out, flags) != 0;
}

static void start_line(wm_buffer *out, const char *after, size_t depth)
{
    wm_buffer_text(out, after);
    wm_buffer_repeat(out, '\n', 1);
    wm_buffer_repeat(out, ' ', depth * INDENT);
}

void wm_json_open_object(wm_buffer *out, json_t *object, size_t depth)
{
    const char *joint = "{", *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        start_line(out, joint, depth);
        wm_buffer_printf(out, "\"%s\": ", key);
        wm_add_json(out, value);
        joint = ",";
    }
    out->failed |= !object;
    json_decref(object);
}

void wm_json_close_object(wm_buffer *out, size_t depth)
{
    start_line(out, "", depth - 1);
    wm_buffer_text(out, depth > 1 ? "}" : "}\n");
}

void wm_json_open_list(wm_buffer *out, const char *key, size_t depth)
{
    start_line(out, ",", depth);
    wm_buffer_printf(out, "\"%s\": [", key);
}

void wm_json_start_item(wm_buffer *out, size_t at, size_t depth)
{
    start_line(out, at ? "," : "", depth + 1);
}

void wm_json_add_item(wm_buffer *out, size_t at, json_t *item, size_t depth)
{
    wm_json_start_item(out, at, depth);
    wm_add_json(out, item);
    json_decref(item);
}

void wm_json_close_list(wm_buffer *out, bool on_new_line, size_t depth)
{
    if (on_new_line)
        start_line(out, "", depth);
    wm_buffer_text(out, "]");
}
