/* JSON with a line for each member of its outer objects and for each item of their lists, so that
 * files can be searched and compared. `depth` is the level of the object's members, from 1. A NULL
 * value counts as running out of memory. */
#ifndef WM_REPORTS_JSON_LAYOUT_H
#define WM_REPORTS_JSON_LAYOUT_H

#include <jansson.h>

#include "base/buffer.h"

/* Appends a value on one line. */
void wm_add_json(wm_buffer *out, const json_t *value);

/* Writes the members, of which there is one at least, and releases the object. Lists may follow. */
void wm_json_open_object(wm_buffer *out, json_t *object, size_t depth);
void wm_json_close_object(wm_buffer *out, size_t depth);

void wm_json_open_list(wm_buffer *out, const char *key, size_t depth);
/* Starts the line of item number `at`. */
void wm_json_start_item(wm_buffer *out, size_t at, size_t depth);
/* The same, and then writes the item and releases it. */
void wm_json_add_item(wm_buffer *out, size_t at, json_t *item, size_t depth);
void wm_json_close_list(wm_buffer *out, bool on_new_line, size_t depth);

#endif
