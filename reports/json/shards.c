#include "reports/json/shards.h"

#include "reports/json/fields.h"
#include "reports/json/values.h"

json_t *wm_json_shards(const wm_shards *shards)
{
    json_t *held = json_array();
    for (size_t i = 0; i < shards->held_count; i++)
        append(&held, count(shards->held[i]));
    json_t *object = json_object();
    put(&object, "held", held);
    put(&object, "count", count(shards->count));
    put(&object, "configurations", count(shards->configurations));
    put(&object, "inputs", text(shards->inputs));
    put(&object, "preset", text(shards->preset));
    return object;
}

void wm_read_shards(wm_json_cursor at, wm_shards *shards)
{
    if (!wm_cursor_given(at))
        return;
    shards->count = (uint32_t)wm_cursor_integer(wm_cursor_member(&at, "count"), 2, WM_SHARD_LIMIT);
    shards->configurations = counter(&at, "configurations", true);
    shards->inputs = wm_cursor_text(wm_cursor_member(&at, "inputs"));
    shards->preset = wm_cursor_text(wm_cursor_member(&at, "preset"));
    const wm_json_cursor list = wm_cursor_member(&at, "held");
    shards->held_count = wm_cursor_length(list);
    if (!shards->held_count)
        wm_cursor_fail(list, "expected the number of one shard at least");
    uint32_t *held = wm_cursor_alloc(list, shards->held_count, sizeof *held);
    for (size_t i = 0; i < shards->held_count && at.reader->status == WM_OK; i++)
        held[i] = (uint32_t)wm_cursor_integer(wm_cursor_item(&list, i), i ? held[i - 1] + 1 : 0,
                                              shards->count - 1);
    shards->held = held;
}
