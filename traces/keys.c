#include "traces/keys.h"

#include <string.h>

#include "base/hash.h"
#include "traces/launch.h"

struct wm_key {
    UT_hash_handle hh;
    uint32_t number;
    char bytes[];
};

/* A word at a time: uthash's own hash goes byte by byte. */
static uint32_t hash_key(wm_span key)
{
    uint64_t hash = key.length;
    size_t at = 0;
    for (uint64_t word = 0; at + sizeof word <= key.length; at += sizeof word) {
        memcpy(&word, key.start + at, sizeof word);
        hash = wm_hash_add(hash, word);
    }
    uint64_t tail = 0;
    for (; at < key.length; at++)
        tail = tail << 8 | (uint8_t)key.start[at];
    return (uint32_t)(wm_hash_add(wm_hash_add(hash, tail), 0) >> 32);
}

wm_status wm_keys_number(wm_keys *keys, wm_span key, const char *what, uint32_t *number,
                         wm_error *err)
{
    const uint32_t hash = hash_key(key);
    const uint32_t length = (uint32_t)key.length;
    struct wm_key *entry = NULL;
    HASH_FIND_BYHASHVALUE(hh, keys->index, key.start, length, hash, entry);
    if (!entry) {
        if (keys->count == WM_LAUNCH_TABLE_LIMIT)
            return wm_fail(err, WM_ERR_LIMIT, "there are more than %d different %s, the limit",
                           WM_LAUNCH_TABLE_LIMIT, what);
        entry = wm_arena_alloc(&keys->arena, 1, sizeof *entry + length);
        if (!entry)
            return wm_fail_memory(err);
        memcpy(entry->bytes, key.start, length);
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, keys->index, entry->bytes, length, hash, entry);
        if (!WM_HASH_ADDED(entry))
            return wm_fail_memory(err);
        entry->number = keys->count++;
    }
    *number = entry->number;
    return WM_OK;
}

void wm_keys_free(wm_keys *keys)
{
    HASH_CLEAR(hh, keys->index);
    wm_arena_free(&keys->arena);
    *keys = (wm_keys){0};
}
